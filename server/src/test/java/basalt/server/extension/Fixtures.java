package basalt.server.extension;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Write;
import basalt.api.extension.Endpoint;
import basalt.api.extension.FilterFactory;
import basalt.api.extension.ObservedRegion;
import basalt.api.extension.Observer;
import basalt.api.extension.RegionAccess;
import basalt.api.extension.SqlFunction;
import basalt.api.extension.TableChange;
import basalt.api.filter.Filter;
import basalt.api.filter.Verdict;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * CoprocessorRegistry for the tests, which reach the server only inside the jar that this class
 * packs.
 */
public final class Fixtures {
  private Fixtures() {}

  /** Writes a jar of the nested classes. */
  public static Path pack(Path jar) throws IOException {
    Files.createDirectories(jar.getParent());
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      for (Class<?> type : Fixtures.class.getNestMembers()) {
        String entry = type.getName().replace('.', '/') + ".class";
        out.putNextEntry(new ZipEntry(entry));
        try (InputStream code = Fixtures.class.getResourceAsStream("/" + entry)) {
          code.transferTo(out);
        }
      }
      out.putNextEntry(new ZipEntry("greeting.txt"));
      out.write(Bytes.of("hello").array());
    }
    return jar;
  }

  /** Adds to each put and get who has sent it, with which attribute. */
  public static final class Signer implements Observer {
    private static Bytes signature(ObservedRegion region, Map<String, Bytes> attributes) {
      return Bytes.of(region.caller().orElse("nobody") + ":" + attributes.get("note"));
    }

    @Override
    public List<Mutation> prePut(ObservedRegion region, Mutation put) {
      return List.of(
          Mutation.put(put.row()).value("f", "q", signature(region, put.attributes())).build());
    }

    @Override
    public Selection preGet(ObservedRegion region, Get get) {
      throw ErrorCode.ACCESS_DENIED.exception(
          "%s", signature(region, get.selection().attributes()));
    }
  }

  /** Notes each hook as a row of the table "log", and what it may not do it refuses. */
  public static final class Recorder implements Observer {
    private static void note(Database database, String event) {
      database.table("log").write(Mutation.increment(Bytes.of(event)).value("f", "q", Bytes.of(1)));
    }

    @Override
    public void postPut(ObservedRegion region, Mutation put) {
      Row stored = region.database().table(region.info().table()).get(put.row());
      note(region.database(), "postPut " + put.row() + " " + stored.cells().size());
    }

    @Override
    public void postDelete(ObservedRegion region, Mutation delete) {
      note(region.database(), "postDelete " + delete.row());
    }

    @Override
    public void postDelta(ObservedRegion region, Mutation delta, List<Cell> results) {
      note(region.database(), "postDelta " + results.get(0).value().toLong());
    }

    @Override
    public void onFlush(ObservedRegion region) {
      note(region.database(), "onFlush");
    }

    @Override
    public void onCompaction(ObservedRegion region) {
      note(region.database(), "onCompaction");
    }

    @Override
    public void preChange(Database database, TableChange change) {
      if (change.kind() == TableChange.Kind.TRUNCATE) {
        throw ErrorCode.CONSTRAINT_VIOLATED.exception("This table is never truncated.");
      }
    }

    @Override
    public void postChange(Database database, TableChange change) {
      note(database, change.kind().name());
    }
  }

  /** Appends its argument to each value, and turns a delete into a tombstone column. */
  public static class Suffixer implements Observer {
    private Bytes suffix;

    @Override
    public void start(Map<String, String> arguments) {
      suffix = Bytes.of(arguments.get("suffix"));
    }

    @Override
    public List<Mutation> prePut(ObservedRegion region, Mutation put) {
      Mutation.Builder changed = Mutation.put(put.row());
      put.cells()
          .forEach(
              cell -> changed.value(cell.family(), cell.qualifier(), cell.value().concat(suffix)));
      return List.of(changed.build());
    }

    @Override
    public List<Mutation> preDelete(ObservedRegion region, Mutation delete) {
      return List.of(delete, Mutation.put(delete.row()).value("f", "gone", suffix).build());
    }
  }

  /** A class may be attached only once. */
  public static final class SecondSuffixer extends Suffixer {}

  /** Hides the column f:secret, and the rows whose keys end in 3. */
  public static final class Censor implements Observer {
    @Override
    public Selection preGet(ObservedRegion region, Get get) {
      return Selection.builder().family("f").filter(get.selection().filter()).build();
    }

    @Override
    public List<Cell> postGet(ObservedRegion region, Row row) {
      return postScan(region, row);
    }

    @Override
    public Selection preScan(ObservedRegion region, Scan scan) {
      return Selection.builder().family("f").filter(scan.selection().filter()).build();
    }

    @Override
    public List<Cell> postScan(ObservedRegion region, Row row) {
      return row.cells().stream()
          .filter(
              cell ->
                  !cell.qualifier().toText().equals("secret") && !row.key().toText().endsWith("3"))
          .toList();
    }
  }

  /** Goes wrong in the way that a row's key, a method's name or a filter's argument says. */
  public static final class Unruly implements Observer, Endpoint, FilterFactory {
    private static void misbehave(String how) {
      switch (how) {
        case "throw" -> throw new IllegalStateException("as told");
        case "error" -> throw new AssertionError("as told");
        case "refuse" -> throw ErrorCode.CONSTRAINT_VIOLATED.exception("Refused as told.");
        case "hang" -> new Semaphore(0).acquireUninterruptibly();
        case "recurse" -> misbehave(how);
        default -> {}
      }
    }

    @Override
    public void start(Map<String, String> arguments) {
      misbehave(arguments.getOrDefault("start", ""));
    }

    @Override
    public List<Mutation> prePut(ObservedRegion region, Mutation put) {
      misbehave(put.row().toText());
      if (put.row().toText().equals("loop")) {
        region.database().table(region.info().table()).write(Write.of(put));
      }
      return switch (put.row().toText()) {
        case "null" -> null;
        case "drop" -> List.of();
        case "stray" -> List.of(put, Mutation.delete(Bytes.of("zzz")).build());
        default -> List.of(put);
      };
    }

    @Override
    public String name() {
      return "Unruly";
    }

    @Override
    public Bytes call(RegionAccess region, String method, Bytes request) {
      misbehave(method);
      ClassLoader loader = Thread.currentThread().getContextClassLoader();
      try (InputStream greeting = loader.getResourceAsStream("greeting.txt")) {
        loader.loadClass(request.toText());
        return Bytes.wrap(greeting.readAllBytes());
      } catch (IOException | ClassNotFoundException e) {
        return Bytes.of("hidden");
      }
    }

    @Override
    public Filter create(Bytes argument) {
      return reversed ->
          cell -> {
            misbehave(argument.toText());
            return cell.copyValue().startsWith(argument) ? Verdict.INCLUDE : Verdict.SKIP;
          };
    }
  }

  /** Copies each put to the table that its argument names, unless it is such a copy. */
  public static final class Mirror implements Observer {
    private String other;

    @Override
    public void start(Map<String, String> arguments) {
      other = arguments.get("to");
    }

    @Override
    public List<Mutation> prePut(ObservedRegion region, Mutation put) {
      if (!put.row().startsWith(Bytes.of("copy"))) {
        Bytes row = Bytes.of("copy").concat(put.row());
        region.database().table(other).write(Mutation.put(row).value("f", "q", put.row()));
      }
      return List.of(put);
    }
  }

  /** Repeats text. It throws for a negative count. */
  public static final class Repeat implements SqlFunction {
    @Override
    public Object apply(List<Object> arguments) {
      return arguments.get(0) == null
          ? null
          : ((String) arguments.get(0)).repeat(((Long) arguments.get(1)).intValue());
    }
  }
}
