# Which papers run, and your own amendments to them. Each paper is a file in papers/, and
# README.md lists every setting.
seed: 0

default_papers: [identity, theory, dr]
