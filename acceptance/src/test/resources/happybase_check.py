"""Uses every part of HappyBase against the Thrift port that is its argument."""
import sys

import happybase

PORT = int(sys.argv[1])

for transport in ("buffered", "framed"):
    connection = happybase.Connection("localhost", PORT, transport=transport)
    connection.create_table("happy", {"a": {"max_versions": 5}, "b": {"in_memory": True}})
    assert b"happy" in connection.tables()
    table = connection.table("happy")
    assert table.families()[b"a"]["max_versions"] == 5
    assert len(table.regions()) == 1

    for timestamp in (10, 20, 30):
        table.put(b"\xff\x00", {b"a:x": b"v%d" % timestamp}, timestamp=timestamp)
    assert table.row(b"\xff\x00") == {b"a:x": b"v30"}
    assert table.row(b"\xff\x00", timestamp=30, include_timestamp=True) == {b"a:x": (b"v20", 20)}
    assert table.cells(b"\xff\x00", b"a:x", versions=2) == [b"v30", b"v20"]

    with table.batch(batch_size=400) as batch:
        for number in range(2500):
            batch.put(b"row%04d" % number, {b"a:n": b"%d" % number, b"b:odd": b"%d" % (number % 2)})
    assert len(list(table.scan(row_prefix=b"row"))) == 2500
    assert [key for key, _ in table.scan(row_start=b"row0002", reverse=True, limit=2)] == [b"row0002", b"row0001"]
    assert len(list(table.scan(row_stop=b"row0010", scan_batching=1, sorted_columns=True))) == 20
    odd = b"SingleColumnValueFilter('b', 'odd', =, 'binary:1', true, true)"
    assert len(list(table.scan(filter=odd, batch_size=77))) == 1250
    assert table.rows([b"row0007", b"none"], columns=[b"a"]) == [(b"row0007", {b"a:n": b"7"})]

    table.counter_set(b"counter", b"a:c", 40)
    assert table.counter_inc(b"counter", b"a:c", 3) == 43
    assert table.counter_dec(b"counter", b"a:c") == table.counter_get(b"counter", b"a:c") == 42

    table.delete(b"row0001", columns=[b"a:n"])
    table.delete(b"row0002")
    assert table.rows([b"row0001", b"row0002"]) == [(b"row0001", {b"b:odd": b"1"})]

    connection.compact_table("happy", major=True)
    connection.delete_table("happy", disable=True)
    assert b"happy" not in connection.tables()

with happybase.ConnectionPool(2, host="localhost", port=PORT).connection() as pooled:
    assert b"happy" not in pooled.tables()
