from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import select

from rtk_ledger.store import bulk
from rtk_ledger.store.tables import entry_hours

TEXTS = st.sampled_from([[""], ["?"], ["", "'", "{}", "%s"]])


@given(
    count=st.sampled_from([0, 1, 19, 20, 21, 45]), choices=st.tuples(TEXTS, TEXTS, TEXTS), random=st.randoms()
)
def test_appended_rows_come_back_whichever_values_they_share(count, choices, random, ledger):
    rows = [(7, "laptop", part, *map(random.choice, choices)) for part in range(count)]
    with ledger.write() as connection:
        connection.execute(entry_hours.delete())
        bulk.append(connection, entry_hours, rows)
        assert sorted(map(tuple, connection.execute(select(entry_hours)))) == rows
