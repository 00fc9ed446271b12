package dev.holdfire.agent.integration.client.http.urlconnection;

import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;
import static net.bytebuddy.matcher.ElementMatchers.takesNoArguments;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.link.HoldfireLink;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** It sends any buffered request once more if the connection breaks before the answer. */
public final class UrlConnectionIntegration implements Integration {
  private static final String CONNECTION = "sun.net.www.protocol.http.HttpURLConnection";
  private static final String SECURE =
      "sun.net.www.protocol.https.AbstractDelegateHttpsURLConnection";
  private static final String CLIENT = "sun.net.www.http.HttpClient";
  private static final String POOL = "sun.net.www.http.KeepAliveCache";

  private static final String CONNECTS = "url connection connects";
  private static final String EXCHANGES = "url connection exchanges";
  private static final String LEAVES = "url connection leaves";
  private static final String WRITES = "url connection writes";
  private static final String IS_HELD_BACK = "url connection is held back";
  private static final String STREAMS = "url connection streams";
  private static final String ANSWERED = "url connection answered";
  private static final String FAILS = "url connection fails";
  private static final String REOPENS = "url connection reopens";
  private static final String IS_DEAD = "url connection is dead";

  @Override
  public IntegrationName name() {
    return IntegrationName.HTTPURLCONNECTION;
  }

  @Override
  public String library() {
    return "HttpURLConnection";
  }

  @Override
  public Map<String, Hook.Handler> handlers() {
    return Map.of(
        CONNECTS, (connection, unused) -> Connections.connects(connection),
        EXCHANGES, (connection, isSent) -> Connections.exchanges(connection, isSent),
        LEAVES, (unused, earlier) -> Connections.leaves(earlier),
        WRITES, (connection, headers) -> Connections.writes(connection, headers),
        IS_HELD_BACK, (head, unused) -> SentBody.isHeldBack(head) ? head : null,
        STREAMS, (head, connection) -> SentBody.watching(Objects.requireNonNull(connection), head),
        ANSWERED, (connection, status) -> Connections.answered(connection, status),
        FAILS, (error, connection) -> Connections.fails(error, connection),
        REOPENS, (client, unused) -> Connections.reopens(),
        IS_DEAD, (client, unused) -> Connections.isDead(client));
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.InJdk(CONNECTION, named("connect"), Connect.class),
        new Hook.InJdk(SECURE, named("connect"), Connect.class),
        new Hook.InJdk(CONNECTION, named("writeRequests"), Write.class),
        new Hook.InJdk(CLIENT, named("writeRequests").and(takesArguments(2)), HeldHead.class),
        new Hook.InJdk(CONNECTION, named("getOutputStream0"), Output.class),
        new Hook.InJdk(CONNECTION, named("getInputStream0"), Exchange.class),
        new Hook.InJdk(CONNECTION, named("followRedirect"), Answer.class),
        new Hook.InJdk(
            CONNECTION + "$HttpInputStream", named("read").and(takesArguments(3)), Body.class),
        new Hook.InJdk(CONNECTION + "$StreamingOutputStream", named("checkError"), Body.class),
        new Hook.InJdk(CLIENT, named("parseHTTPHeader"), Head.class),
        new Hook.InJdk(CLIENT, named("openServer").and(takesNoArguments()), Reopen.class),
        new Hook.InJdk(POOL, named("get").and(takesArguments(2)), Pooled.class));
  }

  static final class Connect {
    private Connect() {}

    @Advice.OnMethodEnter
    static @Nullable Object enter(@Advice.This Object connection) {
      return HoldfireLink.agent.handle(CONNECTS, connection, null);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(
        @Advice.This Object connection,
        @Advice.Enter @Nullable Object earlier,
        @Advice.Thrown @Nullable Throwable error) {
      HoldfireLink.agent.handle(LEAVES, connection, earlier);
      if (error != null) {
        HoldfireLink.agent.handle(FAILS, error, connection);
      }
    }
  }

  static final class Write {
    private Write() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object connection, @Advice.FieldValue("requests") Object headers)
        throws IOException {
      Object refusal = HoldfireLink.agent.handle(WRITES, connection, headers);
      if (refusal != null) {
        throw (IOException) refusal;
      }
    }
  }

  static final class HeldHead {
    private HeldHead() {}

    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static @Nullable Object enter(@Advice.Argument(0) Object head) {
      return HoldfireLink.agent.handle(IS_HELD_BACK, head, null);
    }
  }

  static final class Output {
    private Output() {}

    @Advice.OnMethodExit
    @SuppressWarnings("UnusedVariable") // The assignment replaces the result.
    static void exit(
        @Advice.This Object connection,
        @Advice.FieldValue("requests") Object head,
        @Advice.Return(readOnly = false) OutputStream out) {
      Object watched = HoldfireLink.agent.handle(STREAMS, head, connection);
      if (watched != null) {
        out = (OutputStream) watched;
      }
    }
  }

  static final class Exchange {
    private Exchange() {}

    @Advice.OnMethodEnter
    static @Nullable Object enter(
        @Advice.This Object connection, @Advice.FieldValue("setRequests") boolean isSent) {
      return HoldfireLink.agent.handle(EXCHANGES, connection, isSent);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(
        @Advice.This Object connection,
        @Advice.FieldValue("responseCode") int status,
        @Advice.Enter @Nullable Object earlier,
        @Advice.Thrown @Nullable Throwable error) {
      HoldfireLink.agent.handle(LEAVES, connection, earlier);
      // It throws for a status from 400 up too, which has been reported as an answer.
      if (error != null && status < 400) {
        HoldfireLink.agent.handle(FAILS, error, connection);
      }
    }
  }

  /** Every answer comes by here, but for a challenge that is taken up. */
  static final class Answer {
    private Answer() {}

    @Advice.OnMethodEnter
    static void enter(
        @Advice.This Object connection, @Advice.FieldValue("responseCode") int status) {
      HoldfireLink.agent.handle(ANSWERED, connection, status);
    }
  }

  static final class Body {
    private Body() {}

    @Advice.OnMethodExit(onThrowable = IOException.class)
    static void exit(
        @Advice.FieldValue("this$0") Object connection, @Advice.Thrown @Nullable Throwable error) {
      if (error != null) {
        HoldfireLink.agent.handle(FAILS, error, connection);
      }
    }
  }

  static final class Head {
    private Head() {}

    @Advice.OnMethodExit(onThrowable = IOException.class)
    static void exit(@Advice.Thrown @Nullable Throwable error) {
      if (error != null) {
        HoldfireLink.agent.handle(FAILS, error, null);
      }
    }
  }

  /** Both places that re-send note a failure, and then open a new socket. */
  static final class Reopen {
    private Reopen() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object client, @Advice.FieldValue("failedOnce") boolean isAgain)
        throws IOException {
      Object refusal = isAgain ? HoldfireLink.agent.handle(REOPENS, client, null) : null;
      if (refusal != null) {
        throw (IOException) refusal;
      }
    }
  }

  static final class Pooled {
    private Pooled() {}

    @Advice.OnMethodExit
    @SuppressWarnings("UnusedVariable") // The assignment replaces the result.
    static void exit(@Advice.Return(readOnly = false, typing = DYNAMIC) @Nullable Object client) {
      if (client != null && HoldfireLink.agent.handle(IS_DEAD, client, null) != null) {
        client = null;
      }
    }
  }
}
