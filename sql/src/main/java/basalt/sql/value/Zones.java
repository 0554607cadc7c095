package basalt.sql.value;

/**
 * A connection's time zones, by their ids. The empty string is UTC.
 *
 * @param ofText that of TO_DATE and its kin where they name none
 * @param local that of the program, which they name as 'local'
 */
public record Zones(String ofText, String local) {
  public static final Zones UTC = new Zones("", "");
}
