package basalt.jdbc;

import java.sql.Timestamp;
import java.util.Calendar;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Phoenix's {@code phoenix.query.applyTimeZoneDisplacement}. With it, a {@code java.sql} time is
 * stored as the date and time of day that it shows, and not as an instant.
 */
@SuppressWarnings("JavaUtilDate") // JDBC's classes.
record Displacement(boolean isOn) {
  static final String PROPERTY = "phoenix.query.applyTimeZoneDisplacement";

  /** Returns the object to store. With no calendar, the zone is the program's. */
  @Nullable Object toStored(@Nullable Object given, @Nullable Calendar calendar) {
    return isOn && given instanceof java.util.Date time
        ? moved(time, zoneOf(calendar).getOffset(time.getTime()))
        : given;
  }

  @Nullable Object toShown(@Nullable Object stored, @Nullable Calendar calendar) {
    if (!isOn || !(stored instanceof java.util.Date time)) {
      return stored;
    }
    TimeZone zone = zoneOf(calendar);
    // The offset is that of the instant which is sought, and a first guess comes near enough.
    return moved(time, -zone.getOffset(time.getTime() - zone.getOffset(time.getTime())));
  }

  private static TimeZone zoneOf(@Nullable Calendar calendar) {
    return calendar == null ? TimeZone.getDefault() : calendar.getTimeZone();
  }

  private static Object moved(java.util.Date time, int millis) {
    if (time instanceof Timestamp timestamp) {
      return Timestamp.from(timestamp.toInstant().plusMillis(millis));
    }
    java.util.Date copy = (java.util.Date) time.clone();
    copy.setTime(time.getTime() + millis);
    return copy;
  }
}
