package dev.holdfire.demo.runner;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The demo's command line. */
record Options(boolean help, boolean showLog, @Nullable URI zipkin, String agentArguments) {
  static final String USAGE =
      """
      Usage: demo-app/run [--log] [--zipkin <url>] [setting=value ...]

        --log           Also print what the agent logged.
        --zipkin <url>  Also send the guarded run's spans to a Zipkin endpoint, such as
                        http://127.0.0.1:9411/api/v2/spans.
        setting=value   An agent argument for the guarded run, such as mode=observe or ledger=memory.

      Exits with 0 if every guarded story went as promised, 1 if not, and 2 if it could not start.
      """;

  /** Throws {@link IllegalArgumentException} for what it does not know. */
  static Options parse(String... arguments) {
    boolean help = false;
    boolean showLog = false;
    URI zipkin = null;
    List<String> settings = new ArrayList<>();
    for (Iterator<String> rest = List.of(arguments).iterator(); rest.hasNext(); ) {
      String argument = rest.next();
      switch (argument) {
        case "-h", "--help" -> help = true;
        case "--log" -> showLog = true;
        case "--zipkin" -> zipkin = endpoint(rest.hasNext() ? rest.next() : "");
        default -> {
          if (argument.startsWith("-") || !argument.contains("=")) {
            throw new IllegalArgumentException("Unknown argument: " + argument);
          }
          settings.add(argument);
        }
      }
    }
    return new Options(help, showLog, zipkin, String.join(",", settings));
  }

  private static URI endpoint(String text) {
    String problem = "--zipkin needs an http or https URL, not \"" + text + "\".";
    try {
      URI url = new URI(text);
      if (url.getHost() == null || !String.valueOf(url.getScheme()).matches("https?")) {
        throw new IllegalArgumentException(problem);
      }
      return url;
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(problem, e);
    }
  }
}
