"""Other packages on the benchmarks' cases. They run in an environment of their own, without fairlabel:

    python3.12 -m venv ../peers
    ../peers/bin/pip install glide-py==0.11.0 ppi-python==0.2.3
    ../peers/bin/pip install --no-deps ssepy==0.1.1
    ../peers/bin/python -m tests.benchmarks.peers suite

ssepy asks for numpy 1, which glide-py rules out, but runs on numpy 2.

Each peer estimates a mean, so all get the same help to make a gap of it: the rows fall into cells by group and
prediction, the labels are shared among the cells, and the peer estimates each cell's error rate. Each also gets the
least fixed sample whose interval meets the target on average. That size, and the best of three ways to share it, are
found with the truth in hand, which an audit does not have.
"""
