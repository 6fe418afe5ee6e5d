from . import decoding as decoding, judge_file as judge_file, rubric_file as rubric_file
