package dev.holdfire.agent.integration.host.tenant;

import dev.holdfire.agent.config.ScopeFrom;
import dev.holdfire.agent.engine.frame.CallerSource;
import dev.holdfire.agent.engine.frame.Callers;
import dev.holdfire.agent.integration.Installed;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One configured key in one logging library's context. */
public final class MdcSource implements CallerSource {
  /** The libraries share these, as a value put into one's context may be read from another's. */
  private static final Map<String, ThreadLocal<@Nullable Object>> LAST_PUT =
      new ConcurrentHashMap<>();

  private final ScopeFrom from;
  private final Context context;

  @SuppressWarnings("ThreadLocalUsage") // There is one for each configured key.
  private final ThreadLocal<@Nullable Object> lastPut;

  /** A library's context for the current thread. */
  public record Context(
      Function<String, @Nullable String> get, BiConsumer<String, String> put, Runnable clear) {}

  private MdcSource(ScopeFrom from, Context context) {
    this.from = from;
    this.context = context;
    this.lastPut = LAST_PUT.computeIfAbsent(from.key(), key -> new ThreadLocal<>());
  }

  /** A source for each configured key. They are read for as long as the caller keeps them. */
  public static List<MdcSource> register(Context context) {
    List<MdcSource> sources =
        Installed.engine().settings().scopeSources().stream()
            .filter(from -> from.source() == ScopeFrom.Source.MDC)
            .map(from -> new MdcSource(from, context))
            .toList();
    sources.forEach(Callers::readFrom);
    return sources;
  }

  /** The application has set this key, or a whole map of values. */
  public void wasPut(@Nullable Object keyOrValues) {
    if (keyOrValues instanceof Map || from.key().equals(keyOrValues)) {
      lastPut.set(new Object());
    }
  }

  @Override
  public ScopeFrom answers() {
    return from;
  }

  @Override
  public @Nullable String name(boolean isForCall) {
    return context.get.apply(from.key());
  }

  @Override
  public @Nullable Object stamp() {
    return lastPut.get();
  }

  @Override
  public @Nullable String current() {
    return name(true);
  }

  @Override
  public Runnable enter(Object current) {
    context.put.accept(from.key(), (String) current);
    return context.clear;
  }
}
