package basalt.api.filter;

import basalt.api.ErrorCode;

/** Checks on the arguments of filters. */
final class Limits {
  private Limits() {}

  static void notNegative(String what, long value) {
    if (value < 0) {
      throw ErrorCode.INVALID_ARGUMENT.exception("%s cannot be negative, but is %d.", what, value);
    }
  }
}
