package basalt.jdbc;

import basalt.sql.exec.PackedColumns;
import basalt.sql.protocol.SqlCall;
import basalt.sql.value.Packer;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlError;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.util.ArrayImpl;
import org.apache.calcite.avatica.util.Cursor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The rows of a result, which are fetched a page at a time. */
final class ResultPages implements Cursor {
  private static final Logger LOG = LoggerFactory.getLogger(ResultPages.class);

  private final Client client;
  final Displacement displacement;
  private final Client.Caller caller;
  private final List<ResultColumn> columns;
  private final PackedColumns row;
  private final long number;
  private final int fetchSize;
  private Unpacker page;
  private long rowsLeft;
  private boolean hasRow;
  private boolean isDone;
  private boolean wasNull;

  /** Takes a reply that goes on with the cursor's number and its first page. */
  ResultPages(
      Client client,
      Displacement displacement,
      Client.Caller caller,
      List<ResultColumn> columns,
      Unpacker reply,
      int fetchSize,
      long maxRows) {
    this.client = client;
    this.displacement = displacement;
    this.caller = caller;
    this.columns = columns;
    this.row = new PackedColumns(columns.size());
    this.number = reply.longCount();
    this.page = reply;
    this.fetchSize = fetchSize;
    this.rowsLeft = maxRows;
  }

  @Override
  public List<Accessor> createAccessors(
      List<ColumnMetaData> types, Calendar calendar, ArrayImpl.Factory arrays) {
    List<Accessor> accessors = new ArrayList<>(columns.size());
    columns.forEach(
        column -> accessors.add(new ColumnReader(this, accessors.size(), column.type())));
    return accessors;
  }

  @Override
  public boolean next() throws SQLException {
    hasRow = false;
    Client.requireWanted(caller);
    while (!isDone && rowsLeft > 0) {
      if (page.flag()) {
        row.read(page);
        rowsLeft--;
        hasRow = true;
        return true;
      }
      boolean hasMore = page.flag();
      // A fetch that fails leaves a page on which another try fetches again, and fails too.
      page = new Unpacker(new Packer().flag(false).flag(hasMore).toArray());
      if (hasMore) {
        page =
            client.call(
                SqlCall.FETCH,
                caller,
                request -> request.count(number).count(Math.min(fetchSize, rowsLeft)));
      }
      isDone = !hasMore;
    }
    return false;
  }

  Value read(int column) throws SQLException {
    if (!hasRow) {
      throw Failures.of(
          SqlError.CURSOR.exception("The result is not at a row. Call next() first."));
    }
    Value value = row.get(column);
    wasNull = value.isNull();
    return value;
  }

  @Override
  public boolean wasNull() {
    return wasNull;
  }

  /** The last byte of a page says whether the session still holds the cursor. */
  @Override
  public void close() {
    boolean isHeld =
        page.remaining() > 0 && page.array()[page.position() + page.remaining() - 1] != 0;
    isDone = true;
    try {
      if (isHeld && !client.isClosed()) {
        client.call(SqlCall.CLOSE_CURSOR, new Client.Caller(), request -> request.count(number));
      }
    } catch (SQLException e) {
      LOG.debug("The connection has gone, and its cursors with it.", e);
    }
  }
}
