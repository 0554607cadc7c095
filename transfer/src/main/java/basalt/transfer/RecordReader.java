package basalt.transfer;

import basalt.api.Bytes;
import basalt.transfer.typed.Mapping;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the records of an input whose fields are the same in each. */
public interface RecordReader {
  /** Takes a record's number and its values, null where it has none. */
  void read(long number, List<@Nullable Bytes> values) throws Mapping.BadRecord;
}
