package dev.holdfire.agent.engine.served;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The key that a caller has given its request.
 *
 * @param fault a sentence that says why it cannot be used, and quotes nothing from the request
 */
public record RequestKey(String text, @Nullable String fault) {
  private static final int MAX_LENGTH = 255;
  private static final char UNDECODABLE = 0xFFFD;

  /** One quoted string of a list, as a proxy makes of a header that came twice. */
  private static final Pattern QUOTED =
      Pattern.compile("\\G\"((?:[^\"\\\\]++|\\\\.)*+)\"\\s*(?:,\\s*|\\z)");

  private static final Pattern ESCAPE = Pattern.compile("\\\\(.)");

  /**
   * Reads the values of a header, in which each character stands for one byte. Null if there is
   * none that is not blank.
   */
  public static @Nullable RequestKey ofHeader(String name, List<String> values) {
    String plain = values.size() == 1 ? plainKeyIn(values.get(0)) : null;
    if (plain != null) {
      return new RequestKey(plain, null);
    }
    List<String> keys = new ArrayList<>();
    for (String value : values) {
      keys.addAll(unquote(new String(value.getBytes(ISO_8859_1), UTF_8).strip()));
    }
    return of(name, keys);
  }

  /** The same for values that their protocol has decoded, and does not quote. */
  public static @Nullable RequestKey of(String name, List<String> values) {
    String key = null;
    for (String value : values) {
      if (key == null) {
        key = value.isBlank() ? null : value;
      } else if (!value.isBlank() && !value.equals(key)) {
        return bad(name, "was given more than once, with different values");
      }
    }
    if (key == null) {
      return null;
    }
    for (int i = 0; i < key.length(); i++) {
      if (key.charAt(i) == UNDECODABLE || Character.isISOControl(key.charAt(i))) {
        return notText(name);
      }
    }
    if (key.codePointCount(0, key.length()) > MAX_LENGTH) {
      return bad(name, "is too long: the limit is " + MAX_LENGTH + " characters");
    }
    return new RequestKey(key, null);
  }

  public static RequestKey notText(String name) {
    return bad(name, "is not text");
  }

  private static RequestKey bad(String name, String predicate) {
    return new RequestKey("", "The request's " + name + " " + predicate + ".");
  }

  /** Nearly every key is visible ASCII, bare or in quotes, and needs no decoding. Else null. */
  private static @Nullable String plainKeyIn(String value) {
    int quote = value.startsWith("\"") && value.endsWith("\"") ? 1 : 0;
    int end = value.length() - quote;
    if (end <= quote || end - quote > MAX_LENGTH) {
      return null;
    }
    for (int i = quote; i < end; i++) {
      char next = value.charAt(i);
      if (next <= ' ' || next > '~' || next == '"' || next == '\\') {
        return null;
      }
    }
    return value.substring(quote, end);
  }

  /** A value that is not wholly made of quoted strings is a bare key. */
  private static List<String> unquote(String value) {
    if (!value.startsWith("\"")) {
      return List.of(value);
    }
    List<String> keys = new ArrayList<>();
    Matcher quoted = QUOTED.matcher(value);
    while (quoted.find()) {
      keys.add(ESCAPE.matcher(quoted.group(1)).replaceAll("$1"));
      if (quoted.end() == value.length()) {
        return keys;
      }
    }
    return List.of(value);
  }
}
