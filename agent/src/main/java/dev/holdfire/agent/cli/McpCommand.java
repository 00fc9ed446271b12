package dev.holdfire.agent.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.gateway.Gateway;
import dev.holdfire.agent.gateway.ServerName;
import dev.holdfire.agent.gateway.host.ProcessSessions;
import dev.holdfire.agent.gateway.host.ProxiedSessions;
import dev.holdfire.agent.gateway.relay.Guarding;
import dev.holdfire.agent.gateway.server.ExactCommand;
import dev.holdfire.agent.gateway.server.Launcher;
import dev.holdfire.agent.gateway.server.UrlServer;
import dev.holdfire.agent.gateway.wire.Headers;
import dev.holdfire.agent.log.Log;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "mcp",
    description = "Guards the tools of any MCP server, for any host.",
    customSynopsis = {
      "holdfire mcp [options] -- <command>...",
      "       holdfire mcp [options] --url <url>"
    },
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {
      "0:The host has ended the session. If the server ends it, the code is the server's.",
      "1:The command cannot start, or the address is taken.",
      "2:An argument or a setting is bad."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class McpCommand implements Callable<Integer> {
  private static final Pattern ADDRESS = Pattern.compile("(?:(.*):)?(\\d{1,5})");
  private static final Pattern HEADER = Pattern.compile("([\\w-]+)\\s*:\\s*([ -~]*?)\\s*");
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");

  @Spec private CommandSpec spec;
  @Mixin private SettingsOptions options;

  @Parameters(
      paramLabel = "<command>",
      description = "A server on standard streams, and its arguments.")
  private List<String> command = new ArrayList<>();

  @Option(names = "--url", paramLabel = "<url>", description = "A server on streamable HTTP.")
  private @Nullable String url;

  @Option(
      names = "--header",
      paramLabel = "<name: value>",
      description = "A header for that server. $${NAME} in it is read from the environment.")
  private List<String> headers = new ArrayList<>();

  @Option(
      names = "--listen",
      paramLabel = "<[host:]port>",
      description = "Serve hosts over HTTP, on loopback unless a host is given.")
  private @Nullable String listen;

  @Option(
      names = "--allow-origin",
      paramLabel = "<origin>",
      description = "A web origin to admit, besides loopback's.")
  private List<String> origins = new ArrayList<>();

  @Option(
      names = "--name",
      paramLabel = "<name>",
      description = "What the ledger knows the server by.")
  private @Nullable String name;

  @Option(
      names = "--finish-writes",
      description = "Keep the cancellation of a write from the server.")
  private boolean finishesWrites;

  @Override
  public Integer call() {
    if (command.isEmpty() == (url == null)) {
      throw badInput("Name one server: a command after --, or a URL with --url.");
    }
    if (url == null && !headers.isEmpty()) {
      throw badInput("--header needs --url. A command takes its credentials from the environment.");
    }
    Settings settings =
        Settings.readForGateway(
            String.join(",", options.arguments()), System.getProperties(), System.getenv());
    command = ExactCommand.of(command);
    Headers own = new Headers(headers.stream().map(McpCommand::header).toList());
    UrlServer remote = url == null ? null : remote(url, own);
    ServerSocket socket = listen == null ? null : bind(listen);
    try {
      Launcher launcher = remote == null ? new Launcher(command) : null;
      Gateway gateway =
          new Gateway(
              settings, new Guarding.Options(serverName(own), finishesWrites, socket != null));
      Log.info(
          "%s gateway started: mode=%s, ledger=%s"
              .formatted(
                  spec.version()[0],
                  settings.mode().name().toLowerCase(Locale.ROOT),
                  settings.ledger()));
      if (socket == null) {
        return launcher != null
            ? gateway.serveStandardStreams(launcher)
            : gateway.serveStandardStreams(requireNonNull(remote));
      }
      gateway.listen(
          socket,
          origins,
          guarding ->
              launcher != null
                  ? new ProcessSessions(guarding, launcher)
                  : new ProxiedSessions(guarding, requireNonNull(remote)));
      return 0;
    } catch (Launcher.NotStarted fault) {
      throw new CommandFailure(CommandFailure.FAILED, "" + fault.getMessage());
    }
  }

  private String serverName(Headers own) {
    if (name != null) {
      return ServerName.given(name);
    }
    return url != null
        ? ServerName.ofUrl(url, own)
        : ServerName.ofCommand(command, Path.of("").toAbsolutePath(), System.getenv());
  }

  private static UrlServer remote(String url, Headers own) {
    try {
      return new UrlServer(url, own);
    } catch (IllegalArgumentException bad) {
      throw badInput("Bad --url: " + bad.getMessage() + ".");
    }
  }

  private static Map.Entry<String, String> header(String given) {
    Matcher header =
        HEADER.matcher(
            VARIABLE
                .matcher(given)
                .replaceAll(variable -> Matcher.quoteReplacement(valueOf(variable.group(1)))));
    if (!header.matches()) {
      throw badInput("Bad --header: write a name, a colon and a value in ASCII, as one argument.");
    }
    return Map.entry(header.group(1), header.group(2));
  }

  private static String valueOf(String variable) {
    String value = System.getenv(variable);
    if (value == null) {
      throw badInput("Bad --header: the environment has no variable " + variable + ".");
    }
    return value;
  }

  private static ServerSocket bind(String address) {
    Matcher parts = ADDRESS.matcher(address);
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65_535) {
      throw badInput("Bad --listen: give a port, or a host and a port, as in 127.0.0.1:8808.");
    }
    String host = requireNonNullElse(parts.group(1), "");
    try {
      InetAddress local = InetAddress.getByName(host.isEmpty() ? "127.0.0.1" : host);
      return new ServerSocket(Integer.parseInt(parts.group(2)), 1_024, local);
    } catch (IOException taken) {
      throw new CommandFailure(
          CommandFailure.FAILED, "Cannot listen on " + address + ": " + taken.getMessage() + ".");
    }
  }

  private static CommandFailure badInput(String message) {
    return new CommandFailure(CommandFailure.BAD_INPUT, message);
  }
}
