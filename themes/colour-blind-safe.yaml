# Fine and failing are blue and orange, which every common kind of colour blindness tells apart.
dark: true
background: "#15171a"
surface: "#22252a"
selection: "#343a44"
foreground: "#e8e8e8"
muted: "#a6abb3"
border: "#555b66"
accent: "#e3c7ee"
fine: "#56b4e9"
failing: "#f5a524"
unsure: "#f7f3a8"
