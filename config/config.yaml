# The two-step study on GDSC. config/README.md lists every key and its default.
name: gdsc
seed: 1
drugs: all # or a list, such as [Nutlin-3a, docetaxel]
