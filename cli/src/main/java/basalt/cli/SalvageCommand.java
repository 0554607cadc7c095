package basalt.cli;

import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.server.catalog.CatalogSalvage;
import basalt.storage.io.Disk;
import basalt.transfer.Counts;
import basalt.transfer.Progress;
import basalt.transfer.SalvageCalls;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code basalt salvage}. */
@Command(
    name = "salvage",
    description =
        "Says which rows and times are lost with damaged or missing files, and exits with 1 if"
            + " there are such files. With --accept, sets them aside and serves the rest.")
final class SalvageCommand extends ProgressCommand {
  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Parameters(
      paramLabel = "TABLE",
      description =
          "Reads the store files of only these tables and their snapshots. All manifests and logs"
              + " are always checked.")
  List<String> tables = new ArrayList<>();

  @Option(
      names = "--accept",
      description = "Gives up on what is lost. The damaged files are kept, in set-aside/.")
  boolean accepts;

  @Option(
      names = "--catalog",
      paramLabel = "DIR",
      description =
          "For a database that cannot start because part of its catalog is lost: its folder, or"
              + " hdfs://NAMENODE/PATH. Stop all nodes first.")
  @Nullable String catalogFolder;

  @Mixin Folders folders = new Folders();

  @Override
  Counts run(Progress progress) throws IOException {
    Counts counts = new Counts();
    List<String> losses;
    if (catalogFolder == null) {
      try (Database database = connection.open()) {
        SalvageCalls calls = new SalvageCalls(database);
        List<TableName> names = tables.stream().map(TableName::of).toList();
        losses = calls.losses(calls.findDamagedFiles(names, progress, counts), accepts);
      }
    } else {
      try (Disk disk = folders.open(catalogFolder, true)) {
        losses = CatalogSalvage.run(disk, accepts).stream().toList();
      }
    }
    losses.forEach(this::print);
    if (losses.isEmpty()) {
      print("Nothing is lost.");
    } else if (accepts) {
      print(
          "The damaged files go to set-aside/, and the rest is served."
              + (catalogFolder == null ? "" : " Start the database, and run 'basalt salvage'."));
    } else {
      throw ErrorCode.DAMAGED.exception(
          "Nothing is given up yet. Put the files back, or restore a backup, or run this again with"
              + " --accept to serve the rest.");
    }
    return counts;
  }
}
