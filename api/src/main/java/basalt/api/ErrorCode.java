package basalt.api;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Why a call failed, and whether trying it again can help. */
public enum ErrorCode {
  INVALID_ARGUMENT(false),
  /** Basalt lacks the feature that the message names. */
  UNSUPPORTED(false),
  /** HBase itself has dropped the call. A client that knows this tries what took its place. */
  OBSOLETE_CALL(false),
  /** Stored bytes failed their checksum. The message has the file and the offset. */
  DAMAGED(false),
  /** A fault in Basalt itself. */
  INTERNAL(false),
  /** A coprocessor threw, or took too long. */
  COPROCESSOR_FAILED(false),
  /** The caller is not known, or lacks a right that the message names. */
  ACCESS_DENIED(false),
  READ_ONLY(false),
  ROW_TOO_BIG(false),
  /** A cell, or an atomic write, is over the limit that the message names. */
  WRITE_TOO_BIG(false),
  WRONG_REGION(false),
  DEADLINE_EXCEEDED(false),
  FAMILY_NOT_FOUND(false),
  INVALID_FAMILY_CHANGE(false),
  TABLE_NOT_FOUND(false),
  TABLE_EXISTS(false),
  TABLE_NOT_ENABLED(false),
  TABLE_NOT_DISABLED(false),
  NAMESPACE_NOT_FOUND(false),
  NAMESPACE_EXISTS(false),
  /** The change would break a rule of the catalog, such as dropping a namespace in use. */
  CONSTRAINT_VIOLATED(false),
  /** Another row has the values that a write gives the columns of a unique index. */
  DUPLICATE_KEY(false),
  SNAPSHOT_NOT_FOUND(false),
  SNAPSHOT_EXISTS(false),
  SNAPSHOT_FAILED(false),
  SNAPSHOT_EXPIRED(false),
  INDEX_NOT_FOUND(false),
  INDEX_EXISTS(false),
  /** A change stream no longer has all that follows the position, or has been replaced. */
  CHANGES_GONE(false),
  PEER_NOT_FOUND(false),
  /** Another write has come between a transaction's reads and its commit. Run it again, whole. */
  CONFLICT(false),
  /** A transaction has been open for longer than the limit that the message names. */
  TOO_OLD(false),
  REGION_NOT_FOUND(false),
  SPLIT_REFUSED(false),
  MERGE_REFUSED(false),
  /** The scanner is gone. Open a new one after the last row received. */
  SCANNER_EXPIRED(true),
  SCANNER_OUT_OF_ORDER(true),
  /** The region has moved, split, merged or closed. Look it up again. */
  NOT_SERVING(true),
  /** This server is not the master. Look the master up again. */
  NOT_MASTER(true),
  OVERLOADED(true),
  /** A quota is used up for now. */
  THROTTLED(true),
  /** A batch's reply was full before this action ran. Send the action again at once. */
  REPLY_FULL(true),
  /** The disk is full or failing, or the server is out of reach. A write may have happened. */
  UNAVAILABLE(true);

  private final boolean retriable;

  ErrorCode(boolean retriable) {
    this.retriable = retriable;
  }

  public boolean isRetriable() {
    return retriable;
  }

  /** Returns an exception of this kind whose message is the formatted text. */
  @FormatMethod
  public BasaltException exception(String format, @Nullable Object... arguments) {
    return new BasaltException(this, String.format(Locale.ROOT, format, arguments), null);
  }
}
