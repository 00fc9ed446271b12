package dev.holdfire.agent.cli.ledger;

import dev.holdfire.agent.config.Durations;
import dev.holdfire.agent.ledger.Particulars;
import dev.holdfire.agent.ledger.Records;
import dev.holdfire.agent.ledger.Records.Field;
import dev.holdfire.agent.ledger.Records.State;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options by which a command chooses calls. */
final class FilterOptions {
  private final Map<Field, String> fields = new EnumMap<>(Field.class);

  @Option(
      names = "--state",
      paramLabel = "<state>",
      split = ",",
      converter = StateName.class,
      description = "Only these: running, unknown, partial, expired, applied, not-applied.")
  private @Nullable Set<State> states;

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

  @Option(names = "--tool", paramLabel = "<name>", description = "Only this tool's calls.")
  void tool(@Nullable String name) {
    require(Field.TOOL, name);
  }

  @Option(names = "--host", paramLabel = "<name>", description = "Only calls that ran there.")
  void host(@Nullable String name) {
    require(Field.HOST, name);
  }

  @Option(names = "--scope", paramLabel = "<name>", description = "Only calls in this scope.")
  void scope(@Nullable String name) {
    require(Field.SCOPE, name);
  }

  @Option(names = "--user", paramLabel = "<name>", description = "Only this user's calls.")
  void user(@Nullable String name) {
    require(Field.USER, name);
  }

  @Option(names = "--trace", paramLabel = "<id>", description = "Only calls in this trace.")
  void trace(@Nullable String id) {
    require(Field.TRACE, id);
  }

  boolean isEmpty() {
    return states == null && fields.isEmpty() && olderThan == null && newerThan == null;
  }

  /** The states are those to take if none were given. */
  Records.Filter filter(Set<State> usual, long limit) {
    if (fields.containsValue("") || (states != null && states.isEmpty())) {
      throw LedgerCommand.badInput("A filter is empty. Give it a value, or leave it out.");
    }
    if (olderThan != null && newerThan != null && olderThan.compareTo(newerThan) > 0) {
      throw LedgerCommand.badInput("No call can match: --older-than is above --newer-than.");
    }
    return new Records.Filter(states != null ? states : usual, fields, olderThan, newerThan, limit);
  }

  private void require(Field field, @Nullable String value) {
    if (value != null) {
      boolean isStoredCut = field == Field.SCOPE || field == Field.USER;
      fields.put(field, isStoredCut ? Objects.toString(Particulars.name(value), "") : value);
    }
  }

  static final class StateName implements ITypeConverter<State> {
    @Override
    public State convert(String name) {
      try {
        return State.valueOf(name.strip().toUpperCase(Locale.ROOT).replace('-', '_'));
      } catch (IllegalArgumentException unknown) {
        throw new TypeConversionException(
            "use running, unknown, partial, expired, applied or not-applied");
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
