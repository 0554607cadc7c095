package basalt.gateway.http;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.gateway.rows.CallMemory;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufInputStream;
import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A request that has been let in.
 *
 * @param url the address that it was sent to, less the query
 * @param variables those of its route, still escaped
 * @param claim holds the memory of the body, and of whatever grows with it
 */
public record GatewayRequest(
    String url,
    UrlPath target,
    Map<String, String> variables,
    HttpHeaders headers,
    ByteBuf body,
    Caller caller,
    CallMemory.Claim claim,
    Services services) {
  public static final String JSON = "application/json";
  public static final String BINARY = "application/octet-stream";
  private static final Pattern QUALITY = Pattern.compile(";\\s*q=([01]?(\\.\\d+)|[01])");

  public Database database() {
    return caller.database();
  }

  public Admin admin() {
    return database().admin();
  }

  public String variable(String name) {
    return requireNonNull(variables.get(name));
  }

  public TableName tableName() {
    return TableName.of(UrlPath.decode(variable("table")).toText());
  }

  public Table table() {
    return database().table(tableName());
  }

  public Optional<String> header(String name) {
    return Optional.ofNullable(headers.get(name));
  }

  /** Returns the one of the types that the caller likes best, and of equals the first. */
  public String negotiate(String... types) {
    String best = null;
    double bestQuality = 0;
    for (String range : header("Accept").orElse("*/*").split(",", -1)) {
      String wanted = typeOf(range);
      double quality = qualityOf(range) - (wanted.endsWith("*") ? 0.0001 : 0);
      for (String type : types) {
        boolean fits =
            wanted.equals(type)
                || wanted.equals("*/*")
                || (wanted.endsWith("/*") && type.regionMatches(0, wanted, 0, wanted.length() - 1));
        if (fits && quality > bestQuality) {
          best = type;
          bestQuality = quality;
        }
      }
    }
    if (best == null) {
      throw new HttpFailure(406, "This is served only as " + String.join(" or ", types) + ".");
    }
    return best;
  }

  private static double qualityOf(String range) {
    if (range.indexOf(';') < 0) {
      return 1;
    }
    Matcher quality = QUALITY.matcher(range);
    return quality.find() ? Double.parseDouble(quality.group(1)) : 1;
  }

  private static String typeOf(String header) {
    return header.split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
  }

  public String bodyType() {
    return typeOf(header("Content-Type").orElse(""));
  }

  public boolean hasBody(String type) {
    return bodyType().equals(type);
  }

  public Bytes bytes() {
    claim.add(body.readableBytes());
    return Bytes.wrap(ByteBufUtil.getBytes(body));
  }

  public JsonInput json() {
    if (!hasBody(JSON)) {
      throw new HttpFailure(415, "Send JSON, with Content-Type: " + JSON + ".");
    }
    return JsonInput.parse("the body", new ByteBufInputStream(body), claim);
  }
}
