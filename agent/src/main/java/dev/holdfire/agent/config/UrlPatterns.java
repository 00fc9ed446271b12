package dev.holdfire.agent.config;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A list of URLs in which {@code *} stands for any text. An entry may leave out the scheme, or be a
 * path alone. It covers the paths below it, and any query.
 */
public final class UrlPatterns {
  private static final String ANY_SCHEME = "[a-zA-Z]+://";
  private static final Pattern QUERY = Pattern.compile("(?s)[?#].*");
  private static final Pattern DEFAULT_PORT =
      Pattern.compile("(?i)^(?:(http://[^/]+):80|(https://[^/]+):443)(?=/|$)");

  private final List<Pattern> patterns;

  private UrlPatterns(List<Pattern> patterns) {
    this.patterns = patterns;
  }

  static UrlPatterns parse(String text) {
    return new UrlPatterns(Setting.items(text).stream().map(UrlPatterns::compile).toList());
  }

  public boolean matches(String url) {
    if (patterns.isEmpty()) {
      return false;
    }
    String bare = withoutDefaultPort(QUERY.matcher(url).replaceFirst(""));
    return patterns.stream().anyMatch(pattern -> pattern.matcher(bare).matches());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof UrlPatterns && toString().equals(other.toString());
  }

  @Override
  public int hashCode() {
    return toString().hashCode();
  }

  @Override
  public String toString() {
    return patterns.toString();
  }

  private static Pattern compile(String entry) {
    if (QUERY.matcher(entry).find()) {
      throw new IllegalArgumentException(
          "leave out queries, as in https://api.example.com/search*");
    }
    String url = withoutDefaultPort(entry).replaceFirst("/$", "");
    int scheme = url.indexOf("://");
    int slash = url.indexOf('/', scheme < 0 ? 0 : scheme + 3);
    String host = slash < 0 ? url : url.substring(0, slash);
    String path = slash < 0 ? "" : url.substring(slash);
    // A star before the path must not reach into it, or another host's path could match.
    String start =
        host.equals("*")
            ? ".*"
            : host.isEmpty()
                ? ANY_SCHEME + "[^/]*"
                : (scheme < 0 ? ANY_SCHEME : "") + "(?i:" + glob(host, "[^/]*") + ")";
    return Pattern.compile(start + glob(path, ".*") + "(/.*)?");
  }

  private static String glob(String text, String star) {
    return Arrays.stream(text.split("\\*+", -1))
        .map(Pattern::quote)
        .collect(Collectors.joining(star));
  }

  private static String withoutDefaultPort(String url) {
    return DEFAULT_PORT.matcher(url).replaceFirst("$1$2");
  }
}
