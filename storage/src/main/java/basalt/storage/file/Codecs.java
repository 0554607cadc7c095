package basalt.storage.file;

import basalt.api.ErrorCode;
import basalt.api.schema.FamilySchema.Compression;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.xerial.snappy.SnappyError;

/**
 * Which kinds of compression work in this process. Two need a native library, which is unpacked
 * into Java's temporary folder and cannot be loaded if that forbids programs.
 */
public final class Codecs {
  private static final Logger LOG = LoggerFactory.getLogger(Codecs.class);
  private static final Map<Compression, Optional<String>> FAILURES = new ConcurrentHashMap<>();

  private Codecs() {}

  /** Returns why a codec does not work, and what to do. The first call for each tries it. */
  public static Optional<String> failureOf(Compression codec) {
    Optional<String> known = FAILURES.get(codec);
    return known != null ? known : FAILURES.computeIfAbsent(codec, Codecs::attempt);
  }

  public static void require(Compression codec) {
    Optional<String> failure = failureOf(codec);
    if (failure.isPresent()) {
      throw ErrorCode.UNSUPPORTED.exception("%s", failure.get());
    }
  }

  private static Optional<String> attempt(Compression codec) {
    try {
      PageFormat.compress(codec, new byte[1]);
      return Optional.empty();
    } catch (IOException | LinkageError | SnappyError e) {
      LOG.debug("{} does not work", codec, e);
      return Optional.of(
          ("Compression %s does not work here: its library cannot be loaded from %s. Add"
                  + " -Djava.io.tmpdir=DIR to JAVA_OPTS, with a writable folder that is not mounted"
                  + " noexec.")
              .formatted(codec, System.getProperty("java.io.tmpdir")));
    }
  }
}
