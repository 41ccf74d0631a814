"""Synthetic annotators, who answer from a pool's truth column."""

import random
from itertools import count


def truth_of(pool):
    return dict(zip(pool["id"].astype(str), (pool["truth"].astype(int) == 1).tolist(), strict=True))


def label_some(audit, pool, labels=None, who="ana", flip=False):
    """Label to the stop, or this many rows. Returns their ids."""
    truth, ids = truth_of(pool), []
    for _ in count() if labels is None else range(labels):
        if (item := audit.next_item(who)) is None:
            break
        audit.label(item.id, truth[item.id] != flip, who)
        ids.append(item.id)
    return ids


def shirk(audit, pool, seed):
    """Label to the stop, putting off mostly the rows where the model is wrong. Returns the ids that were put off."""
    truth, coin, put_off = truth_of(pool), random.Random(seed), []
    wrong = set(pool["id"].astype(str)[(pool[audit.plan.score] > 0.5) != (pool["truth"] == 1)])
    while (item := audit.next_item("ana")) is not None:
        if not item.put_off and coin.random() < (0.8 if item.id in wrong else 0.05):
            audit.put_off(item.id, "ana")
            put_off.append(item.id)
        else:
            audit.label(item.id, truth[item.id], "ana")
    return put_off
