import numpy as np
import pandas as pd
import pytest

from labeler import InputError
from labeler.tables import values
from labeler.tables.read import read_table

NAN = np.nan


def labels(cells, blanks=True, **options):
    table = read_table(pd.DataFrame({"id": range(len(cells)), "label": cells}))
    return values.labels(table, "label", blanks=blanks, **options)


@pytest.mark.parametrize(
    ("cells", "options", "meant"),
    [
        (["TRUE", "FALSE", "NA", " ", "#N/A"], {}, [1, 0, NAN, NAN, NAN]),
        (["+1", "-1.0", "1,0"], {}, [1, 0, 1]),
        (["accept", "reject", "Ignore"], {"skip": ["ignore"]}, [1, 0, NAN]),
        ([">50K", "<=50K", ">50k.", "NA"], {"positive": ">50K"}, [1, 0, 1, NAN]),
        (["1", "2", "2.0"], {"positive": "2"}, [0, 1, 1]),
        (["0", "1", "no"], {"positive": "0"}, [1, 0, 1]),
        (["0", "1"], {"positive": ">50K"}, [0, 1]),
        (["toxic", "none", ""], {"positive": "toxic"}, [1, 0, NAN]),
    ],
)
def test_labels_are_read_as_people_write_them(cells, options, meant):
    np.testing.assert_array_equal(labels(cells, **options), meant)


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        ([">50K", "<=50K"], {}, "--positive VALUE"),
        (["1", "2"], {}, "--positive VALUE"),
        (["1", "0", "-1"], {}, r"row 3 \('-1'\)"),
        (["1", "NA"], {"blanks": False}, r"row 2 \('NA'\)"),
        (["spam", "ham"], {"positive": "spma"}, "'spma' is not in column"),
        (["spam", "eggs", "ham", "ham"], {"positive": "spam"}, r"row 2 \('eggs'\)"),
        (["1", "0"], {"positive": "reject"}, "'reject' is not in column"),
    ],
)
def test_labels_that_could_mean_two_things_are_refused(cells, options, message):
    with pytest.raises(InputError, match=message):
        labels(cells, **options)
