package basalt.sql.protocol;

import basalt.sql.Command;
import basalt.sql.Parameter;
import basalt.sql.value.Packer;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Value;

/**
 * What a request asks for. A request is this, the connection's {@link ConnectionSettings}, and the
 * call's own fields. A reply is true and its fields, or false and a failure. New calls go last.
 */
public enum SqlCall {
  /** Stops the call that is running. It has no mode, and gets no reply. */
  CANCEL,
  /** A command, what is expected, and a number of rows. Gives a count, or columns and a page. */
  EXECUTE,
  /** A cursor's number and a number of rows. Gives a page. */
  FETCH,
  CLOSE_CURSOR,
  /** Commands. Gives the counts of those that took effect, and any failure. */
  BATCH,
  /** A command. Gives a description. */
  DESCRIBE,
  COMMIT,
  ROLLBACK,
  PING,
  CLOSE,
  /** Gives the connection an id, for {@link #RECALL}. */
  IDENTIFY,
  /**
   * The id of a broken connection, and the number of its last call, from 1. Ends that connection,
   * and gives a {@link Recalled}.
   */
  RECALL;

  /** The path and the name by which an HTTP connection turns into one for these calls. */
  public static final String PATH = "/sql";

  public static final String PROTOCOL = "basalt-sql/1";

  /** On a socket, each message follows its length, in four bytes. */
  public static final int MAX_REQUEST_BYTES = Value.MAX_BYTES + (4 << 20);

  public static final int MAX_REPLY_BYTES = 128 << 20;

  /** Leaves out the text if it is that of the command before. */
  public static void pack(Command command, String textBefore, Packer out) {
    boolean repeats = command.sql().equals(textBefore);
    (repeats ? out.flag(true) : out.flag(false).text(command.sql()))
        .list(command.parameters(), Parameter::pack);
  }

  static Command unpack(Unpacker in, String textBefore) {
    return new Command(in.flag() ? textBefore : in.text(), in.list(Parameter::unpack));
  }
}
