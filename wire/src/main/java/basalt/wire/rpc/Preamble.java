package basalt.wire.rpc;

import basalt.api.Bytes;

/** The six bytes that open a connection, and what each kind asks for. */
enum Preamble {
  /** A connection header follows, then calls. */
  CALLS,
  /** The client wants the cluster id and nothing else. */
  REGISTRY,
  /** The client wants the Kerberos principal, and will then send another preamble. */
  SECURITY;

  static final int BYTES = 6;

  private static final int SIMPLE_AUTH = 80;

  static Preamble of(byte[] bytes) {
    Bytes preamble = Bytes.wrap(bytes);
    if (preamble.equals(Bytes.of("Regist"))) {
      return REGISTRY;
    }
    if (preamble.equals(Bytes.of("Securi"))) {
      return SECURITY;
    }
    if (!preamble.startsWith(Bytes.of("HBas"))) {
      throw new FatalConnectionException(
          "This port speaks HBase's RPC, whose connections do not start with '" + preamble + "'.");
    }
    if (bytes[4] != 0) {
      throw new FatalConnectionException(
          "WrongVersionException", "Basalt speaks RPC version 0, not " + bytes[4] + ".");
    }
    if (bytes[5] != SIMPLE_AUTH) {
      throw new FatalConnectionException(
          "BadAuthException", "Basalt supports only simple authentication.");
    }
    return CALLS;
  }
}
