package dev.holdfire.agent.gateway;

import dev.holdfire.agent.gateway.wire.Headers;
import dev.holdfire.agent.identity.Digest;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What the ledger knows a server by. It must be the same after a restart, and differ for another
 * account. Since that depends on credentials, only a digest leaves this class.
 */
public final class ServerName {
  /** The names of variables that hold a credential, or say whose account or data it is. */
  private static final Pattern NAMES_AN_ACCOUNT =
      Pattern.compile(
          ".*(TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|APIKEY|KUBECONFIG|CONNECTION_?STRING).*"
              + "|(.*_)?(KEYS?|PASS|PAT|JWT|AUTH|AUTHORIZATION|BEARER|COOKIE|CREDS|CERT|HEADERS)(_.*)?"
              + "|.+_PWD"
              + "|(.*_|PG)?(ACCOUNT|TENANT|PROFILE|PROJECT|ORG|ORGANIZATION|WORKSPACE|TEAM|CLIENT|SUBSCRIPTION"
              + "|USER|USERNAME|LOGIN|EMAIL|DATABASE|DB|DSN|URL|URI|HOST|ENDPOINT|REGION)(_(ID|SID|NAME))?");

  /** Those that a terminal, a host or a platform sets anew for each run, whatever their names. */
  private static final Pattern OF_ONE_RUN =
      Pattern.compile(
          "(HOLDFIRE|OTEL|SSH|VSCODE|CURSOR|CLAUDE|CODEX|GEMINI_CLI|STARSHIP|KITTY|ITERM|WEZTERM|TERM|XDG|DBUS|NPM"
              + "|ACTIONS|CI|BUILD|JUPYTERHUB|KUBERNETES|ECS|AWS_CONTAINER|SUDO)_.*|.*_SERVICE_HOST|.*_PROXY");

  /** npm sets many variables of its own, and this one is the user's. */
  private static final String NPM_TOKEN = "NPM_TOKEN";

  private ServerName() {}

  public static String given(String name) {
    return Digest.of("name", name).toString();
  }

  public static String ofUrl(String url, Headers own) {
    return Digest.of("url", url, own.credentials()).toString();
  }

  public static String ofCommand(
      List<String> command, Path folder, Map<String, String> environment) {
    List<String> accounts =
        environment.entrySet().stream()
            .filter(
                variable ->
                    counts(variable.getKey().toUpperCase(Locale.ROOT))
                        && !variable.getValue().isEmpty())
            .map(variable -> variable.getKey() + "=" + variable.getValue())
            .sorted()
            .toList();
    return Digest.of("command", List.copyOf(command), folder.toString(), accounts).toString();
  }

  private static boolean counts(String variable) {
    return NAMES_AN_ACCOUNT.matcher(variable).matches()
        && (variable.equals(NPM_TOKEN) || !OF_ONE_RUN.matcher(variable).matches());
  }
}
