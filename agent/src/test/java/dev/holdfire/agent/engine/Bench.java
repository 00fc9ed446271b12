package dev.holdfire.agent.engine;

import dev.holdfire.HoldfireException;
import dev.holdfire.ProbeResult;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Stop;
import dev.holdfire.agent.engine.model.Telemetry;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.tool.ToolMethod;
import dev.holdfire.agent.engine.turn.ToolDispatch;
import dev.holdfire.agent.engine.turn.Turn;
import dev.holdfire.agent.heap.Budget;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.TestClock;
import dev.holdfire.agent.ledger.memory.MemoryLedger;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** An engine on a clock that tests move, called the way woven code calls it. */
final class Bench implements Telemetry {
  static final Supplier<Object> SUCCEEDS = () -> "done";
  static final Supplier<Object> FAILS =
      () -> {
        throw new IllegalStateException("lost");
      };

  static final Supplier<Object> LOSES_ANSWER =
      () -> {
        throw new UncheckedIOException(new SocketTimeoutException());
      };

  final TestClock clock = new TestClock();
  final Budget budget = new Budget(16_000_000);
  final List<Attempt> attempts = Collections.synchronizedList(new ArrayList<>());
  final List<String> duplicateSources = Collections.synchronizedList(new ArrayList<>());
  final List<Stop> stops = new ArrayList<>();
  final Ledger ledger = new MemoryLedger(budget, Duration.ofDays(30), clock);
  final Engine engine;
  volatile ProbeResult probeAnswer = ProbeResult.unknown();
  volatile Function<Object[], ProbeResult> probe = arguments -> probeAnswer;

  /** A woven method lives as long as its class. */
  private final Map<Tool, Method> methods = new ConcurrentHashMap<>();

  RuntimeException lastError;
  RuntimeException endOfTurn;
  Attempt lastStarted;

  Bench(String settings) {
    this(settings, ledger -> ledger);
  }

  Bench(String settings, UnaryOperator<Ledger> decorate) {
    engine =
        new Engine(
            Settings.read(settings, new Properties(), Map.of()),
            clock,
            decorate.apply(ledger),
            budget,
            this);
  }

  /** A bench whose ledger tells the hook the name of each method, before it runs. */
  static Bench withLedgerHook(Consumer<String> hook) {
    return new Bench(
        "",
        ledger ->
            (Ledger)
                Proxy.newProxyInstance(
                    Ledger.class.getClassLoader(),
                    new Class<?>[] {Ledger.class},
                    (proxy, method, arguments) -> {
                      hook.accept(method.getName());
                      return method.invoke(ledger, arguments);
                    }));
  }

  Tool.Builder tool(Tool.Kind kind) {
    return new Tool.Builder(engine.settings(), kind, "tool", "Tools#" + kind);
  }

  /** Makes a call, and gives what was decided for it. */
  Decision call(Tool tool, Supplier<Object> body, Object... arguments) {
    lastError = null;
    try {
      if (engine.guard().enter(methods.computeIfAbsent(tool, Method::new), this, arguments)
          instanceof Call call) {
        Object result = null;
        RuntimeException error = null;
        try {
          result = body.get();
        } catch (RuntimeException e) {
          error = e;
        }
        engine.guard().exit(call, result, error);
        lastError = error;
      }
    } catch (HoldfireException refusal) {
      lastError = refusal;
    }
    return last().decision();
  }

  /** The same for a call that a model asks for. */
  Decision ask(Turn.Response response, Tool tool, Supplier<Object> body, Object argument) {
    ToolDispatch dispatch = response.dispatch(0, null, tool.name(), Map.of());
    Decision decision = Frames.call(dispatch, () -> call(tool, body, argument));
    dispatch.end();
    endOfTurn = dispatch.endsTurnWith();
    return decision;
  }

  Attempt last() {
    return attempts.get(attempts.size() - 1);
  }

  @Override
  public Span start(Attempt attempt, Object[] arguments, Span parent, ClassLoader code) {
    lastStarted = attempt;
    return (call, ended, duplicatedBy, outcome, result, error) -> {
      attempts.add(ended);
      duplicateSources.add(duplicatedBy);
    };
  }

  @Override
  public void stopped(Stop stop, String source, Span parent) {
    stops.add(stop);
  }

  private final class Method implements ToolMethod {
    private final Tool tool;

    Method(Tool tool) {
      this.tool = tool;
    }

    @Override
    public Tool tool() {
      return tool;
    }

    @Override
    public boolean returnsFuture() {
      return false;
    }

    @Override
    public CompletableFuture<Object> newFuture() {
      return new CompletableFuture<>();
    }

    @Override
    public boolean canReturn(Object value) {
      return true;
    }

    @Override
    public RuntimeException exception(
        Class<? extends HoldfireException> type, String message, String id, Throwable cause) {
      return new HoldfireException(message, id, cause);
    }

    @Override
    public ProbeResult probe(Object receiver, Object[] arguments) {
      return probe.apply(arguments);
    }
  }
}
