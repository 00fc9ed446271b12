package dev.holdfire.agent.integration.client.service.jedis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.holdfire.agent.engine.model.SendNature;
import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.send.Send;
import dev.holdfire.agent.engine.send.SendFrames;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.client.http.IdleSockets;
import dev.holdfire.agent.integration.client.service.RedisCommands;
import dev.holdfire.agent.integration.trace.AccountedCall;
import java.io.IOException;
import java.net.Socket;
import java.util.Locale;
import java.util.stream.StreamSupport;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.CommandObject;
import redis.clients.jedis.Connection;
import redis.clients.jedis.exceptions.JedisClusterOperationException;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.executors.ClusterCommandExecutor;

/** One command inside a write, over all its attempts. They all run on the caller's thread. */
final class JedisAdvice {
  private static final ThreadLocal<@Nullable JedisAdvice> CURRENT = new ThreadLocal<>();

  private final Send send;
  private final String name;
  private final @Nullable Object accounted = AccountedCall.begin();
  private SendOutcome last = SendOutcome.NEVER_SENT;
  private @Nullable Throwable error;

  private JedisAdvice(Send send, String name) {
    this.send = send;
    this.name = name;
  }

  private static String textOf(CommandArguments command) {
    return StreamSupport.stream(command.spliterator(), false)
        .skip(1)
        .map(argument -> new String(argument.getRaw(), ISO_8859_1))
        .collect(joining(" "));
  }

  /** Bytes that wait unread are a push message, and so a sign of life. */
  private static boolean isClosedByServer(Connection connection) {
    try {
      return Classes.readField(connection, "socket") instanceof Socket socket
          && socket.getInputStream().available() == 0
          && !IdleSockets.isQuiet(socket);
    } catch (IOException closedHere) {
      // The client opens it again by itself.
      return false;
    }
  }

  private SendOutcome outcomeOf(@Nullable Throwable thrown) {
    if (thrown instanceof JedisDataException reply) {
      return RedisCommands.outcomeOfReply(name, String.valueOf(reply.getMessage()));
    }
    return thrown == null ? SendOutcome.ANSWERED : SendOutcome.ofError(thrown);
  }

  static final class Loop {
    private Loop() {}

    @Advice.OnMethodEnter(inline = false)
    static boolean enter(@Advice.Argument(0) CommandObject<?> command) {
      if (!SendFrames.isInsideWrite()) {
        return false;
      }
      CommandArguments arguments = command.getArguments();
      String name =
          new String(arguments.getCommand().getRaw(), ISO_8859_1).toUpperCase(Locale.ROOT);
      boolean isRead = RedisCommands.isRead(name, () -> textOf(arguments));
      Send send =
          Installed.engine()
              .clients()
              .send("jedis", isRead ? SendNature.HARMLESS : SendNature.WRITE);
      CURRENT.set(send == null ? null : new JedisAdvice(send, name));
      return true;
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(
        @Advice.Enter boolean isInsideWrite, @Advice.Thrown @Nullable Throwable error) {
      JedisAdvice command = isInsideWrite ? CURRENT.get() : null;
      if (command != null) {
        CURRENT.remove();
        AccountedCall.end(command.accounted);
        command.send.ended(command.last, error);
      }
    }
  }

  static final class Attempt {
    private Attempt() {}

    /** A pooled connection that the server has closed costs an attempt, as without Holdfire. */
    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.Argument(0) Connection connection) {
      JedisAdvice command = CURRENT.get();
      if (command != null && command.send.isGuarded() && isClosedByServer(connection)) {
        connection.setBroken();
        throw new JedisConnectionException("Unexpected end of stream.");
      }
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Thrown @Nullable Throwable error) {
      JedisAdvice command = CURRENT.get();
      if (command != null) {
        command.last = command.outcomeOf(error);
        command.error = error;
      }
    }
  }

  /** Runs after each failure to connect or to get an answer, before any back-off. */
  static final class Decision {
    private Decision() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.This Object executor, @Advice.Argument(0) int attemptsLeft) {
      JedisAdvice command = attemptsLeft > 0 ? CURRENT.get() : null;
      if (command == null) {
        return;
      }
      if (!command.send.mayResend(command.last, command.error)) {
        throw executor instanceof ClusterCommandExecutor
            ? new JedisClusterOperationException("No more cluster attempts left.", command.error)
            : new JedisException("No more attempts left.", command.error);
      }
      command.last = SendOutcome.NEVER_SENT;
    }
  }
}
