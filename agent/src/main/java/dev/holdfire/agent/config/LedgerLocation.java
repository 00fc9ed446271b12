package dev.holdfire.agent.config;

import java.io.File;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where the ledger is.
 *
 * @param address an absolute path or a JDBC URL, which may hold a password
 */
public record LedgerLocation(Store store, String address) {
  private static final String SQLITE = "sqlite:";
  private static final String POSTGRESQL = "jdbc:postgresql:";
  private static final Pattern PLAIN_URL =
      Pattern.compile(
          "(?s)(?://(?:[^/?;]*@)?(?<servers>(?:(?:[\\w.-]++|\\[[\\w:.%]++])(?::\\d++)?,?)*+/))?"
              + "(?<database>[\\w.%-]*+)(?:[?;]\\w++=.*)?");

  public enum Store {
    MEMORY,
    SQLITE,
    POSTGRESQL
  }

  public static LedgerLocation parse(String text) {
    if (text.equalsIgnoreCase("memory")) {
      return new LedgerLocation(Store.MEMORY, "");
    }
    if (startsWith(text, SQLITE) && text.length() > SQLITE.length()) {
      return new LedgerLocation(Store.SQLITE, absolute(text.substring(SQLITE.length()).strip()));
    }
    if (startsWith(text, POSTGRESQL)) {
      return new LedgerLocation(Store.POSTGRESQL, POSTGRESQL + text.substring(POSTGRESQL.length()));
    }
    throw new IllegalArgumentException(
        "use memory, sqlite:<path> or jdbc:postgresql://<host>/<database>");
  }

  /** Safe to print. */
  @Override
  public String toString() {
    return switch (store) {
      case MEMORY -> "memory";
      case SQLITE -> SQLITE + address.replaceFirst("(?s)[?;].*", "");
      case POSTGRESQL -> POSTGRESQL + serverAndDatabase();
    };
  }

  /** A password may hold any character, so a URL that does not read plainly is not shown. */
  private String serverAndDatabase() {
    Matcher url = PLAIN_URL.matcher(address.substring(POSTGRESQL.length()));
    if (!url.matches()) {
      return "...";
    }
    return (url.group("servers") == null ? "" : "//" + url.group("servers"))
        + url.group("database");
  }

  /** No shell expands a ~ that follows "sqlite:", or one in a file. */
  private static String absolute(String path) {
    boolean isInHome = path.startsWith("~/") || path.startsWith("~" + File.separator);
    return new File(isInHome ? System.getProperty("user.home") + path.substring(1) : path)
        .getAbsolutePath();
  }

  private static boolean startsWith(String text, String prefix) {
    return text.regionMatches(true, 0, prefix, 0, prefix.length());
  }
}
