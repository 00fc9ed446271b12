package dev.holdfire.agent.integration.client.http.jdk;

import static java.util.Map.entry;
import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;
import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.integration.client.http.Sends;
import dev.holdfire.agent.link.HoldfireLink;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * It re-sends a write only under {@code jdk.httpclient.enableAllMethodRetry}. One {@code
 * MultiExchange} is one request, with its redirects and retries.
 */
public final class JdkClientIntegration implements Integration {
  private static final String EXCHANGE = "jdk.internal.net.http.MultiExchange";
  private static final String STREAM = "jdk.internal.net.http.Stream";
  private static final String POOL = "jdk.internal.net.http.ConnectionPool";

  private static final String CREATES = "http client creates";
  private static final String WATCHES = "http client watches";
  private static final String TAGS = "http client tags";
  private static final String STARTS = "http client starts";
  private static final String AWAITS = "http client awaits";
  private static final String BINDS = "http client binds";
  private static final String UNBINDS = "http client unbinds";
  private static final String SENDS = "http client sends";
  private static final String RESETS = "http client resets";
  private static final String IS_STOPPED = "http client is stopped";
  private static final String CANCELS = "http client cancels";
  private static final String IS_DEAD = "http client is dead";

  @Override
  public IntegrationName name() {
    return IntegrationName.JDK_HTTPCLIENT;
  }

  @Override
  public String library() {
    return "JDK HttpClient";
  }

  /** No method references: they would load the client's module, which a runtime may lack. */
  @Override
  public Map<String, Hook.Handler> handlers() {
    return Map.ofEntries(
        entry(CREATES, (request, unused) -> Exchanges.creates(request)),
        entry(WATCHES, (send, bodyHandler) -> Exchanges.watches(send, bodyHandler)),
        entry(TAGS, (exchange, send) -> Exchanges.tags(exchange, send)),
        entry(STARTS, (exchange, start) -> Exchanges.starts(exchange, start)),
        entry(AWAITS, (exchange, future) -> Exchanges.awaits(exchange, future)),
        entry(BINDS, (exchange, unused) -> Sends.bind(Sends.of(exchange))),
        entry(UNBINDS, (exchange, earlier) -> Sends.unbind(earlier)),
        entry(SENDS, (exchange, request) -> Exchanges.sends(exchange, request)),
        entry(RESETS, (hop, frame) -> Exchanges.resets(hop, frame)),
        entry(IS_STOPPED, (request, unused) -> Sends.mayResend(true) ? null : request),
        entry(CANCELS, (exchange, unused) -> Exchanges.cancels(exchange)),
        entry(IS_DEAD, (connection, unused) -> Exchanges.isDead(connection)));
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.InJdk(EXCHANGE, isConstructor(), Create.class),
        new Hook.InJdk(EXCHANGE, named("responseAsync0"), Start.class),
        new Hook.InJdk(EXCHANGE, named("responseAsync"), Result.class),
        new Hook.InJdk(EXCHANGE, namedOneOf("responseAsyncImpl", "getExceptionalCF"), Bind.class),
        new Hook.InJdk(EXCHANGE, named("responseAsyncImpl"), Sending.class),
        new Hook.InJdk(EXCHANGE, named("canRetryRequest"), Decision.class),
        new Hook.InJdk(EXCHANGE, named("cancel").and(takesArguments(boolean.class)), Cancel.class),
        new Hook.InJdk(STREAM, named("incoming_reset"), Reset.class),
        new Hook.InJdk(POOL, named("getConnection"), Pooled.class));
  }

  @SuppressWarnings("UnusedVariable") // The assignment replaces the argument.
  static final class Create {
    private Create() {}

    @Advice.OnMethodEnter
    static @Nullable Object enter(
        @Advice.Argument(1) Object request,
        @Advice.Argument(value = 3, readOnly = false, typing = DYNAMIC) Object bodyHandler) {
      Object send = HoldfireLink.agent.handle(CREATES, request, null);
      Object watched = send == null ? null : HoldfireLink.agent.handle(WATCHES, send, bodyHandler);
      if (watched != null) {
        bodyHandler = watched;
      }
      return send;
    }

    @Advice.OnMethodExit
    static void exit(@Advice.This Object exchange, @Advice.Enter @Nullable Object send) {
      if (send != null) {
        HoldfireLink.agent.handle(TAGS, exchange, send);
      }
    }
  }

  @SuppressWarnings("UnusedVariable") // The assignment replaces the argument.
  static final class Start {
    private Start() {}

    @Advice.OnMethodEnter
    static void enter(
        @Advice.This Object exchange,
        @Advice.Argument(value = 0, readOnly = false, typing = DYNAMIC) Object start) {
      Object later = HoldfireLink.agent.handle(STARTS, exchange, start);
      if (later != null) {
        start = later;
      }
    }
  }

  /** The caller waits on a later stage, so that it cannot go on before a failure is reported. */
  @SuppressWarnings("UnusedVariable") // The assignment replaces the result.
  static final class Result {
    private Result() {}

    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object exchange,
        @Advice.Return(readOnly = false, typing = DYNAMIC) Object future) {
      Object watched = HoldfireLink.agent.handle(AWAITS, exchange, future);
      if (watched != null) {
        future = watched;
      }
    }
  }

  static final class Bind {
    private Bind() {}

    @Advice.OnMethodEnter
    static @Nullable Object enter(@Advice.This Object exchange) {
      return HoldfireLink.agent.handle(BINDS, exchange, null);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(@Advice.This Object exchange, @Advice.Enter @Nullable Object earlier) {
      HoldfireLink.agent.handle(UNBINDS, exchange, earlier);
    }
  }

  /** Runs for the request, for each retry, and for what follows a redirect or a challenge. */
  static final class Sending {
    private Sending() {}

    @Advice.OnMethodEnter
    static void enter(
        @Advice.This Object exchange, @Advice.FieldValue("currentreq") Object request) {
      HoldfireLink.agent.handle(SENDS, exchange, request);
    }
  }

  static final class Reset {
    private Reset() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.FieldValue("exchange") Object hop, @Advice.Argument(0) Object frame) {
      HoldfireLink.agent.handle(RESETS, hop, frame);
    }
  }

  /** Not asked after a failure to connect, nor for a stream that the server refused. */
  @SuppressWarnings("UnusedVariable") // The assignment replaces the result.
  static final class Decision {
    private Decision() {}

    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) Object request, @Advice.Return(readOnly = false) boolean retries) {
      if (retries && HoldfireLink.agent.handle(IS_STOPPED, request, null) != null) {
        retries = false;
      }
    }
  }

  static final class Cancel {
    private Cancel() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object exchange) {
      HoldfireLink.agent.handle(CANCELS, exchange, null);
    }
  }

  @SuppressWarnings("UnusedVariable") // The assignment replaces the result.
  static final class Pooled {
    private Pooled() {}

    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false, typing = DYNAMIC) @Nullable Object pooled) {
      if (pooled != null && HoldfireLink.agent.handle(IS_DEAD, pooled, null) != null) {
        pooled = null;
      }
    }
  }
}
