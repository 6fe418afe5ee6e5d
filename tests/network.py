"""An office network on loopback: a private CA, and proxies that lead to one test server only."""

import select
import socket
import socketserver
import ssl
import threading
from contextlib import contextmanager, suppress

import trustme


def use_tls(server, folder, *hosts):
    """Before it starts, make a server speak HTTPS under a new CA. Returns that CA's PEM file."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1", *hosts).configure_cert(context)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    server.url = server.url.replace("http:", "https:")
    path = folder / f"ca-{server.server_port}.pem"
    authority.cert_pem.write_to_path(path)
    return str(path)


class _Tunnel(socketserver.BaseRequestHandler):
    def handle(self):
        client = self.request
        if client.recv(4096).startswith(b"\x05") and self.server.socks:
            client.sendall(b"\x05\x00")
            client.recv(4096)
            client.sendall(b"\x05\x00\x00\x01" + bytes(6))
        elif self.server.port is None:
            client.sendall(
                b"HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n"
            )
            return
        else:
            client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
        with socket.create_connection(("127.0.0.1", self.server.port)) as far, suppress(OSError):
            other = {client: far, far: client}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(1 << 16):
                other[ready].sendall(data)


@contextmanager
def proxy(server=None, *, socks=False):
    """Its host and port. Whatever is asked for, it connects to `server`, or else answers 407."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Tunnel) as tunnel:
        tunnel.port, tunnel.socks = server and server.server_port, socks
        tunnel.daemon_threads = True
        threading.Thread(target=tunnel.serve_forever, args=(0.01,), daemon=True).start()
        yield f"127.0.0.1:{tunnel.server_address[1]}"
        tunnel.shutdown()


@contextmanager
def posing_as(server, host, folder, monkeypatch):
    """Calls to https://HOST reach this server, through a proxy. Nothing leaves the computer."""
    monkeypatch.setenv("SSL_CERT_FILE", use_tls(server, folder, host))
    with server, proxy(server) as address:
        monkeypatch.setenv("HTTPS_PROXY", f"http://{address}")
        yield server
