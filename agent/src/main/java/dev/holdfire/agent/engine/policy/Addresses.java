package dev.holdfire.agent.engine.policy;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What may be stored of a request's URL. A path can be a secret, as a webhook's is. */
public final class Addresses {
  private static final String MASK = "***";
  private static final int MAX_LENGTH = 300;
  private static final int MAX_SEGMENT = 40;

  /** From this length on, a segment with a digit in it is taken for a token. */
  private static final int TOKEN_LENGTH = 16;

  private static final Pattern URL =
      Pattern.compile("(?s)(?:[\\w+.-]*+:?//(?:[^/?#]*@)?([^/?#]*+))?([^?#]*+).*");
  private static final Pattern BETWEEN_WORDS = Pattern.compile("[-_.:$]");

  /** A word in lower or camel case, an abbreviation, a version or a short number. */
  private static final Pattern WORD =
      Pattern.compile(
          "[A-Z]?[a-z]{1,15}([A-Z][a-z]{2,15})*\\d{0,2}|[A-Z]{1,5}\\d{0,4}|v\\d(alpha|beta)\\d?|\\d{0,12}");

  private Addresses() {}

  /** The method, host and path, without credentials, a query, or segments that look like tokens. */
  public static String masked(String method, String url) {
    Matcher parts = URL.matcher(url);
    String address =
        !parts.matches()
            ? MASK
            : Objects.toString(parts.group(1), "")
                + Stream.of(parts.group(2).split("/", -1))
                    .map(segment -> isPlain(segment) ? segment : MASK)
                    .collect(Collectors.joining("/"));
    String all = method + " " + address;
    return all.length() <= MAX_LENGTH ? all : all.substring(0, MAX_LENGTH) + "...";
  }

  private static boolean isPlain(String segment) {
    boolean isLongAndMixed =
        segment.length() >= TOKEN_LENGTH && segment.chars().anyMatch(Character::isDigit);
    return segment.length() <= MAX_SEGMENT
        && !isLongAndMixed
        && BETWEEN_WORDS.splitAsStream(segment).allMatch(WORD.asMatchPredicate());
  }
}
