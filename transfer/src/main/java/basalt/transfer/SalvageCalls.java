package basalt.transfer;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.TableName;
import basalt.storage.bulk.SalvageSteps;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The caller's side of {@link SalvageSteps}. */
public record SalvageCalls(Database database) {
  /** Has the store files of some tables, or of all, read. Returns the paths of the damaged ones. */
  public List<String> findDamagedFiles(List<TableName> tables, Progress progress, Counts counts) {
    Decoder in =
        call(
            SalvageSteps.FILES, out -> out.putList(tables, table -> out.putText(table.toString())));
    List<String> damaged = new ArrayList<>();
    counts.add(Counts.STORE_FILES, 0);
    for (int left = in.getSize(); left > 0; left--) {
      String path = in.getText();
      check(path, in.getVarint()).ifPresent(damage -> damaged.add(path));
      progress.count(counts.add(Counts.STORE_FILES, 1).get(Counts.STORE_FILES), Counts.STORE_FILES);
    }
    return damaged;
  }

  /** Returns a paragraph for each loss, and if told to accept them has the rest served. */
  public List<String> losses(List<String> damagedFiles, boolean accepts) {
    Decoder in =
        call(
            accepts ? SalvageSteps.ACCEPT : SalvageSteps.SURVEY,
            out -> out.putList(damagedFiles, out::putText));
    return in.getList(in::getText);
  }

  /** Returns what is wrong with a store file. */
  public Optional<String> check(String path, long sizeBytes) {
    Bytes damage =
        MasterEndpoint.call(
            database,
            SalvageSteps.SERVICE,
            SalvageSteps.CHECK,
            out -> {
              out.putText(path);
              out.putVarint(sizeBytes);
            });
    return Optional.of(damage.toText()).filter(text -> !text.isEmpty());
  }

  private Decoder call(String method, Consumer<Encoder> request) {
    return new Decoder(
        MasterEndpoint.call(database, SalvageSteps.SERVICE, method, request).array());
  }
}
