package dev.holdfire.agent.config;

/** A pattern in which {@code *} stands for any text. It runs as classes load, so it is no regex. */
record Glob(String text) {
  static final Glob ANY = new Glob("*");

  boolean isLiteral() {
    return text.indexOf('*') < 0;
  }

  boolean matches(String name) {
    int at = 0;
    int afterStar = -1;
    int starEnd = 0;
    for (int i = 0; i < name.length(); ) {
      if (at < text.length() && text.charAt(at) == '*') {
        afterStar = ++at;
        starEnd = i;
      } else if (at < text.length() && same(text.charAt(at), name.charAt(i))) {
        at++;
        i++;
      } else if (afterStar < 0) {
        return false;
      } else {
        at = afterStar;
        i = ++starEnd;
      }
    }
    while (at < text.length() && text.charAt(at) == '*') {
      at++;
    }
    return at == text.length();
  }

  /** A whole name is narrower than any pattern; a pattern, than one that matches all it does. */
  boolean isNarrowerThan(Glob other) {
    return !other.isLiteral() && (isLiteral() || (other.matches(text) && !matches(other.text)));
  }

  /** A dot also stands for the {@code $} of a nested class, which a shell would expand. */
  private static boolean same(char written, char actual) {
    return written == actual || (written == '.' && actual == '$');
  }
}
