package basalt.acceptance.differential;

import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * One call of a history.
 *
 * @param expected the model's answer, or null if only HBase can tell
 * @param misleadsHbase whether HBase is known to err or hang on it
 */
record Step(String description, Call call, Object expected, boolean misleadsHbase) {
  /** Returns results, a list of them, or a plain value. */
  interface Call {
    Object on(Table table) throws Exception;
  }

  /** Returns the answer as text that is equal across servers. */
  static String show(Object answer) {
    if (answer instanceof List<?> list) {
      return list.stream().map(Step::show).collect(Collectors.joining("\n"));
    }
    if (answer instanceof Result result) {
      return result.isEmpty() ? "nothing" : Bytes.toStringBinary(result.getRow()) + show(result);
    }
    return String.valueOf(answer);
  }

  private static String show(Result result) {
    StringBuilder text = new StringBuilder();
    for (Cell cell : result.rawCells()) {
      text.append(
          " %s:%s@%s=%s"
              .formatted(
                  Bytes.toString(CellUtil.cloneFamily(cell)),
                  Bytes.toString(CellUtil.cloneQualifier(cell)),
                  cell.getTimestamp() >= Model.NOW ? "now" : cell.getTimestamp(),
                  Bytes.toStringBinary(CellUtil.cloneValue(cell))
                      .replace("long ".repeat(40), "LONG")));
    }
    return text.toString();
  }
}
