package basalt.wire;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/** Errors on the wire. Clients decide whether to retry by the exception's class name alone. */
public final class Errors {
  private static final String HBASE = "org.apache.hadoop.hbase.";
  private static final String DO_NOT_RETRY = HBASE + "DoNotRetryIOException";

  /** HBase marks these as final, though a new scanner can go on. */
  private static final Set<String> LOST_SCANNER =
      Set.of(HBASE + "exceptions.ScannerResetException", HBASE + "regionserver.LeaseException");

  private static final Pattern CODE_AT_END = Pattern.compile("(?s)[\\w.$]+: (.*) \\[([A-Z_]+)]");

  /**
   * As the cause of a {@link ErrorCode#COPROCESSOR_FAILED}, it names the subclass of {@code
   * DoNotRetryIOException} that the code threw, which its own clients expect to catch.
   */
  public static final class ThrownClass extends Exception {
    public ThrownClass(String className, @Nullable Throwable thrown) {
      super(className, thrown, false, false);
    }
  }

  private Errors() {}

  private static String className(BasaltException failure) {
    return failure.getCause() instanceof ThrownClass thrown
        ? String.valueOf(thrown.getMessage())
        : className(failure.code());
  }

  /** Returns a class that every 2.x client can load, since an unknown one spoils a whole batch. */
  public static String className(ErrorCode code) {
    return switch (code) {
      case INVALID_ARGUMENT,
          UNSUPPORTED,
          DAMAGED,
          INTERNAL,
          COPROCESSOR_FAILED,
          READ_ONLY,
          WRITE_TOO_BIG,
          DEADLINE_EXCEEDED,
          CHANGES_GONE,
          CONFLICT,
          TOO_OLD,
          DUPLICATE_KEY,
          INDEX_NOT_FOUND,
          INDEX_EXISTS ->
          DO_NOT_RETRY;
      case ACCESS_DENIED -> HBASE + "security.AccessDeniedException";
      case OBSOLETE_CALL -> HBASE + "exceptions.UnknownProtocolException";
      case THROTTLED -> HBASE + "quotas.RpcThrottlingException";
      case ROW_TOO_BIG -> HBASE + "client.RowTooBigException";
      case WRONG_REGION -> HBASE + "regionserver.WrongRegionException";
      case FAMILY_NOT_FOUND -> HBASE + "regionserver.NoSuchColumnFamilyException";
      case INVALID_FAMILY_CHANGE -> HBASE + "InvalidFamilyOperationException";
      case TABLE_NOT_FOUND -> HBASE + "TableNotFoundException";
      case TABLE_EXISTS -> HBASE + "TableExistsException";
      case TABLE_NOT_ENABLED -> HBASE + "TableNotEnabledException";
      case TABLE_NOT_DISABLED -> HBASE + "TableNotDisabledException";
      case NAMESPACE_NOT_FOUND -> HBASE + "NamespaceNotFoundException";
      case NAMESPACE_EXISTS -> HBASE + "NamespaceExistException";
      case CONSTRAINT_VIOLATED -> HBASE + "constraint.ConstraintException";
      case SNAPSHOT_NOT_FOUND -> HBASE + "snapshot.SnapshotDoesNotExistException";
      case SNAPSHOT_EXISTS -> HBASE + "snapshot.SnapshotExistsException";
      case SNAPSHOT_FAILED -> HBASE + "snapshot.SnapshotCreationException";
      case SNAPSHOT_EXPIRED -> HBASE + "snapshot.SnapshotTTLExpiredException";
      case PEER_NOT_FOUND -> HBASE + "ReplicationPeerNotFoundException";
      case REGION_NOT_FOUND -> HBASE + "UnknownRegionException";
      case SPLIT_REFUSED -> HBASE + "client.DoNotRetryRegionException";
      case MERGE_REFUSED -> HBASE + "exceptions.MergeRegionException";
      case SCANNER_EXPIRED -> HBASE + "UnknownScannerException";
      case SCANNER_OUT_OF_ORDER -> HBASE + "exceptions.OutOfOrderScannerNextException";
      case NOT_SERVING -> HBASE + "NotServingRegionException";
      case NOT_MASTER -> HBASE + "ipc.ServerNotRunningYetException";
      case OVERLOADED -> HBASE + "RegionTooBusyException";
      case REPLY_FULL -> HBASE + "MultiActionResultTooLarge";
      case UNAVAILABLE -> HBASE + "HBaseIOException";
    };
  }

  /** Whether this is how HBase answers a method that it lacks. */
  public static boolean isUnknownMethod(BasaltException failure) {
    return !failure.code().isRetriable()
        && failure.getMessage().contains(UnsupportedOperationException.class.getName());
  }

  /** Encodes the failure of a whole call. */
  public static RPCProtos.ExceptionResponse toResponse(BasaltException failure) {
    return toResponse(className(failure), text(failure), !failure.code().isRetriable());
  }

  /** The same for a client of HBase 1, which would retry a class that it lacks. */
  public static RPCProtos.ExceptionResponse toFirstApiResponse(BasaltException failure) {
    return switch (failure.code()) {
      case CONSTRAINT_VIOLATED, SNAPSHOT_EXPIRED -> toResponse(DO_NOT_RETRY, text(failure), true);
      default -> toResponse(failure);
    };
  }

  public static RPCProtos.ExceptionResponse toResponse(
      String className, String text, boolean isFinal) {
    return RPCProtos.ExceptionResponse.newBuilder()
        .setExceptionClassName(className)
        .setStackTrace(text)
        .setDoNotRetry(isFinal)
        .build();
  }

  /** Encodes the failure of one action or region of a batch. */
  public static HBaseProtos.NameBytesPair toPair(BasaltException failure) {
    return HBaseProtos.NameBytesPair.newBuilder()
        .setName(className(failure))
        .setValue(ByteString.copyFromUtf8(text(failure)))
        .build();
  }

  // As in HBase it starts with the class, since the client's summary of a batch has only the text.
  // Several codes share one class, so it ends with the code.
  private static String text(BasaltException failure) {
    return className(failure) + ": " + failure.getMessage() + " [" + failure.code() + "]";
  }

  public static BasaltException from(RPCProtos.ExceptionResponse exception) {
    return from(
        exception.getExceptionClassName(), exception.getStackTrace(), exception.getDoNotRetry());
  }

  public static BasaltException from(HBaseProtos.NameBytesPair exception) {
    return from(exception.getName(), exception.getValue().toStringUtf8(), false);
  }

  /** Decodes an error of Basalt's, or one of HBase's, whose text is a stack trace. */
  public static BasaltException from(String className, String text, boolean isFinal) {
    Matcher own = CODE_AT_END.matcher(text);
    List<ErrorCode> codes =
        Arrays.stream(ErrorCode.values())
            .filter(code -> className(code).equals(className))
            .toList();
    for (ErrorCode code : own.matches() ? codes : List.<ErrorCode>of()) {
      if (code.name().equals(own.group(2))) {
        return new BasaltException(code, own.group(1), null);
      }
    }
    if (own.matches() && own.group(2).equals(ErrorCode.COPROCESSOR_FAILED.name())) {
      return new BasaltException(
          ErrorCode.COPROCESSOR_FAILED, own.group(1), new ThrownClass(className, null));
    }
    ErrorCode unlisted =
        LOST_SCANNER.contains(className)
            ? ErrorCode.SCANNER_EXPIRED
            : isFinal ? ErrorCode.INVALID_ARGUMENT : ErrorCode.UNAVAILABLE;
    return new BasaltException(
        codes.isEmpty() ? unlisted : codes.get(0),
        text.lines().findFirst().orElse(className),
        null);
  }
}
