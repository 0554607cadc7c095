package basalt.api.access;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What the database keeps of a user. One who has only a certificate or a ticket needs no account.
 *
 * @param passwordHash from {@link Secrets#hashPassword}, or empty
 * @param tokenHash from {@link Secrets#hashToken}, or empty
 */
public record Account(String name, String passwordHash, String tokenHash, List<String> groups) {
  private static final Pattern NAME =
      Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.@/$ -]{0,254}");

  public Account {
    checkName(name);
    groups.forEach(Account::checkName);
    groups = List.copyOf(groups);
  }

  public static boolean isLegalName(String name) {
    return NAME.matcher(name).matches();
  }

  public static void checkName(String name) {
    if (!isLegalName(name)) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "'%s' is not a legal name of a user or group. It takes 1 to 255 characters: letters,"
              + " digits and _, and after the first also blanks and . @ / $ -",
          Bytes.of(name).brief());
    }
  }

  /** Returns it with a star in place of each hash that it has. */
  public Account masked() {
    return new Account(
        name, passwordHash.isEmpty() ? "" : "*", tokenHash.isEmpty() ? "" : "*", groups);
  }

  @Override
  public String toString() {
    return name;
  }
}
