package dev.holdfire.agent.cli.ledger;

import dev.holdfire.agent.cli.CommandFailure;
import dev.holdfire.agent.config.Durations;
import dev.holdfire.agent.ledger.Records;
import dev.holdfire.agent.ledger.Records.State;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

@Command(name = "list", description = "Lists the calls that are running or in doubt, oldest first.")
final class ListCommand extends Subcommand {
  private static final int MAX_LIMIT = 100_000;

  @Option(
      names = "--state",
      paramLabel = "<state>",
      split = ",",
      converter = StateName.class,
      description = "Only these: running, unknown, partial, applied, not-applied.")
  private @Nullable Set<State> states;

  @Option(names = "--all", description = "Settled calls too.")
  private boolean all;

  @Option(names = "--tool", paramLabel = "<name>", description = "Only this tool's calls.")
  private @Nullable String tool;

  @Option(names = "--host", paramLabel = "<name>", description = "Only calls that ran there.")
  private @Nullable String host;

  @Option(
      names = "--older-than",
      paramLabel = "<duration>",
      converter = Age.class,
      description = "Only calls that began at least this long ago, such as 10m.")
  private @Nullable Duration olderThan;

  @Option(
      names = "--newer-than",
      paramLabel = "<duration>",
      converter = Age.class,
      description = "Only calls that began at most this long ago.")
  private @Nullable Duration newerThan;

  @Option(
      names = "--limit",
      paramLabel = "<count>",
      defaultValue = "1000",
      description = "At most this many. Default: ${DEFAULT-VALUE}.")
  private int limit;

  @Override
  public void run() {
    if (limit < 1 || limit > MAX_LIMIT) {
      throw new CommandFailure(
          CommandFailure.BAD_INPUT, "Use a --limit from 1 to " + MAX_LIMIT + ".");
    }
    Set<State> wanted = all ? EnumSet.allOf(State.class) : State.IN_DOUBT;
    if (states != null && !states.isEmpty()) {
      wanted = states;
    }
    Records.Filter filter =
        new Records.Filter(wanted, tool, host, olderThan, newerThan, limit + 1L);
    parent().withLedger(ledger -> print(ledger.records().list(filter)));
  }

  private void print(List<Records.Call> found) {
    report().list(found.subList(0, Math.min(limit, found.size())));
    if (found.size() > limit) {
      note("Only the oldest " + limit + " are listed. Filter, or raise --limit.");
    }
  }

  static final class StateName implements ITypeConverter<State> {
    @Override
    public State convert(String name) {
      try {
        return State.valueOf(name.strip().toUpperCase(Locale.ROOT).replace('-', '_'));
      } catch (IllegalArgumentException unknown) {
        throw new TypeConversionException("use running, unknown, partial, applied or not-applied");
      }
    }
  }

  static final class Age implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      try {
        return Durations.parse(text);
      } catch (IllegalArgumentException bad) {
        throw new TypeConversionException(String.valueOf(bad.getMessage()));
      }
    }
  }
}
