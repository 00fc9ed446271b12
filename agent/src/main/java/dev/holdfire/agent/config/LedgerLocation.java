package dev.holdfire.agent.config;

import java.io.File;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where the ledger is.
 *
 * @param address a path or a JDBC URL, which may hold a password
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
      return new LedgerLocation(Store.SQLITE, text.substring(SQLITE.length()).strip());
    }
    if (startsWith(text, POSTGRESQL)) {
      return new LedgerLocation(Store.POSTGRESQL, POSTGRESQL + text.substring(POSTGRESQL.length()));
    }
    throw new IllegalArgumentException(
        "use memory, sqlite:<path> or jdbc:postgresql://<host>/<database>");
  }

  /** The MCP gateway's default: a file in the user's state folder. */
  public static LedgerLocation ofGateway(Map<String, String> environment) {
    String system = System.getProperty("os.name");
    boolean isWindows = system.startsWith("Windows");
    File home =
        folderIn(
            environment,
            isWindows ? "USERPROFILE" : "HOME",
            new File(System.getProperty("user.home")));
    File usual =
        isWindows
            ? folderIn(environment, "LOCALAPPDATA", new File(home, "AppData/Local"))
            : new File(
                home, system.startsWith("Mac") ? "Library/Application Support" : ".local/state");
    return new LedgerLocation(
        Store.SQLITE,
        new File(folderIn(environment, "XDG_STATE_HOME", usual), "holdfire/ledger.db").getPath());
  }

  private static File folderIn(Map<String, String> environment, String variable, File otherwise) {
    File folder = new File(environment.getOrDefault(variable, ""));
    return folder.isAbsolute() ? folder : otherwise;
  }

  /** A SQLite ledger's absolute path. No shell expands a ~ that follows "sqlite:". */
  public String file() {
    boolean isInHome = address.startsWith("~/") || address.startsWith("~" + File.separator);
    return new File(isInHome ? System.getProperty("user.home") + address.substring(1) : address)
        .getAbsolutePath();
  }

  /** Safe to print. */
  @Override
  public String toString() {
    return switch (store) {
      case MEMORY -> "memory";
      case SQLITE -> SQLITE + file().replaceFirst("(?s)[?;].*", "");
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

  private static boolean startsWith(String text, String prefix) {
    return text.regionMatches(true, 0, prefix, 0, prefix.length());
  }
}
