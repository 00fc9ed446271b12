package dev.holdfire.demo.runner;

import dev.holdfire.demo.story.Incident;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The operator of the {@link Incident}, who follows the runbook with the agent's command line. */
final class OnCall {
  private static final Pattern ID = Pattern.compile("(?m)^\\p{XDigit}{8}-\\S+");

  private final ApplicationJvm application;
  private final List<String> terminal = new CopyOnWriteArrayList<>();

  OnCall(ApplicationJvm application) {
    this.application = application;
  }

  /** What was typed and printed. */
  List<String> terminal() {
    return List.copyOf(terminal);
  }

  /** Without the agent there is no ledger to look into, and so nothing to do. */
  void settle(boolean helpDeskHasTheTicket) throws IOException {
    if (!application.hasAgent()) {
      return;
    }
    Matcher id = ID.matcher(ledger("list", "--scope", Incident.CUSTOMER));
    if (id.find()) {
      ledger("show", id.group());
      ledger("resolve", id.group(), helpDeskHasTheTicket ? "applied" : "not-applied");
    }
  }

  private String ledger(String... arguments) throws IOException {
    String printed = application.runLedgerCommand(List.of(arguments));
    terminal.add("$ ledger " + String.join(" ", arguments));
    printed.lines().forEach(terminal::add);
    return printed;
  }
}
