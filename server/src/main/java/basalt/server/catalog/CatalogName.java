package basalt.server.catalog;

import basalt.storage.io.Format;
import basalt.storage.io.MirroredFile;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The name of a catalog file: {@code EPOCH-NUMBER.catalog} if it is whole, or {@code .change}. */
record CatalogName(long epoch, long number, boolean isWhole) implements Comparable<CatalogName> {
  static final String FOLDER = "catalog";
  static final MirroredFile FILE = new MirroredFile(new Format("Catalog", "BCAT", 3, 2), 3);

  private static final Pattern NAME =
      Pattern.compile("(\\d{1,18})-(\\d{1,18})\\.(catalog|change)(\\.copy)?");

  /** Takes the name of a file or its copy. */
  static Optional<CatalogName> parse(String file) {
    return Optional.of(NAME.matcher(file)).filter(Matcher::matches).map(CatalogName::of);
  }

  /** Also takes a temporary file, which starts with the name that it was to get. */
  static Optional<CatalogName> parseStart(String file) {
    return Optional.of(NAME.matcher(file)).filter(Matcher::lookingAt).map(CatalogName::of);
  }

  private static CatalogName of(Matcher parts) {
    return new CatalogName(
        Long.parseLong(parts.group(1)),
        Long.parseLong(parts.group(2)),
        parts.group(3).equals("catalog"));
  }

  String path() {
    return FOLDER + "/" + epoch + "-" + number + (isWhole ? ".catalog" : ".change");
  }

  long[] numbers() {
    return new long[] {epoch, number};
  }

  @Override
  public int compareTo(CatalogName other) {
    return Arrays.compare(numbers(), other.numbers());
  }
}
