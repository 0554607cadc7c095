package basalt.gateway;

import basalt.api.Bytes;
import basalt.gateway.http.HttpFailure;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.NetUtil;
import java.util.Collection;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps web pages from elsewhere out. Such a page can have a browser send requests here, and can
 * read the answers if it points its own name at this address. But it cannot choose these headers.
 *
 * @param names those of this server, in lower case
 */
record SiteCheck(Set<String> names) {
  static SiteCheck of(Collection<String> names) {
    return new SiteCheck(
        Stream.concat(Stream.of("localhost"), names.stream())
            .map(name -> name.toLowerCase(Locale.ROOT))
            .collect(Collectors.toSet()));
  }

  /** Under TLS this is not needed: the browser has checked the name against the certificate. */
  void checkHost(HttpHeaders headers) {
    for (String host : headers.getAll("Host")) {
      String name = withoutPort(host).toLowerCase(Locale.ROOT);
      if (!names.contains(name)
          && !NetUtil.isValidIpV4Address(name)
          && !NetUtil.isValidIpV6Address(name)) {
        throw new HttpFailure(
            403,
            "This server is not called '"
                + Bytes.of(name).brief()
                + "'. If it is, add that name to the setting http.hosts.");
      }
    }
  }

  private static String withoutPort(String host) {
    int end = host.length();
    while (end > 0 && host.charAt(end - 1) >= '0' && host.charAt(end - 1) <= '9') {
      end--;
    }
    return host.startsWith(":", end - 1) ? host.substring(0, end - 1) : host;
  }

  /** Another site may do no more than link to the console. */
  static void checkOrigin(HttpHeaders headers, String path) {
    boolean isOwn =
        headers.getAll("Origin").stream()
            .allMatch(
                origin ->
                    origin
                        .replaceFirst("^https?://", "//")
                        .equalsIgnoreCase("//" + headers.get("Host")));
    boolean isLink = path.equals("/") && "document".equals(headers.get("Sec-Fetch-Dest"));
    if (!isOwn || (headers.get("Sec-Fetch-Site", "").endsWith("-site") && !isLink)) {
      throw new HttpFailure(403, "Requests from the pages of other sites are refused.");
    }
  }
}
