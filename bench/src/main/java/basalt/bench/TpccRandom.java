package basalt.bench;

import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** The random inputs of TPC-C, by its clauses 2.1.6 and 4.3.2. Ranges include both ends. */
final class TpccRandom {
  static final int DISTRICTS = 10;
  static final int CUSTOMERS = 3000;
  static final int ITEMS = 100_000;
  static final int NAMES = 1000;

  private static final List<String> SYLLABLES =
      List.of("BAR", "OUGHT", "ABLE", "PRI", "PRES", "ESE", "ANTI", "CALLY", "ATION", "EING");
  private static final String LETTERS =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  private static final String BRAND = "ORIGINAL";

  // The constants of the skew. Those for names must be 65 to 119 apart.
  private static final int LOADED_NAME_SHIFT = 40;
  private static final int WANTED_NAME_SHIFT = 130;
  private static final int CUSTOMER_SHIFT = 511;
  private static final int ITEM_SHIFT = 3001;

  private TpccRandom() {}

  static int between(int least, int most) {
    return ThreadLocalRandom.current().nextInt(least, most + 1);
  }

  static boolean chance(int percent) {
    return between(1, 100) <= percent;
  }

  /** Takes the range in units of the last place. */
  static BigDecimal decimal(int least, int most, int places) {
    return BigDecimal.valueOf(between(least, most), places);
  }

  static int customer() {
    return skewed(1023, 1, CUSTOMERS, CUSTOMER_SHIFT);
  }

  static int item() {
    return skewed(8191, 1, ITEMS, ITEM_SHIFT);
  }

  static String loadedName() {
    return name(skewed(255, 0, NAMES - 1, LOADED_NAME_SHIFT));
  }

  static String wantedName() {
    return name(skewed(255, 0, NAMES - 1, WANTED_NAME_SHIFT));
  }

  static String name(int number) {
    return SYLLABLES.get(number / 100)
        + SYLLABLES.get(number / 10 % 10)
        + SYLLABLES.get(number % 10);
  }

  static String text(int shortest, int longest) {
    return drawn(LETTERS, between(shortest, longest));
  }

  static String digits(int length) {
    return drawn("0123456789", length);
  }

  /** Returns the data of an item or of its stock, of which a tenth is branded. */
  static String goodsData() {
    String data = text(26, 50);
    int start = between(0, data.length() - BRAND.length());
    return chance(10)
        ? new StringBuilder(data).replace(start, start + BRAND.length(), BRAND).toString()
        : data;
  }

  private static String drawn(String alphabet, int length) {
    char[] text = new char[length];
    for (int i = 0; i < length; i++) {
      text[i] = alphabet.charAt(between(0, alphabet.length() - 1));
    }
    return new String(text);
  }

  private static int skewed(int mask, int least, int most, int shift) {
    return ((between(0, mask) | between(least, most)) + shift) % (most - least + 1) + least;
  }
}
