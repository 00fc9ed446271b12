package dev.holdfire.it.services;

import static dev.holdfire.it.services.Tools.ignoringErrors;
import static dev.holdfire.it.services.Tools.write;

import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import io.grpc.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import software.amazon.awssdk.services.sns.SnsClient;

/**
 * Writes through each client, whose first answer fails, and prints how often each write arrived.
 */
final class EveryClient {
  private EveryClient() {}

  public static void main(String[] arguments) throws Exception {
    List<Integer> counts = new ArrayList<>();
    try (AwsPeer aws = new AwsPeer()) {
      SnsClient sns = aws.client(SnsClient.builder());
      aws.server.next(Reply.status(500), Reply.status(400));
      attempt(() -> sns.publish(request -> request.message("hi")));
      counts.add(aws.takeCount());
    }
    try (GrpcPeer grpc = new GrpcPeer()) {
      grpc.next(GrpcPeer.Answer.of(Status.UNAVAILABLE));
      attempt(() -> GrpcPeer.call(grpc.channel(GrpcPeer.RETRIES), GrpcPeer.CREATE));
      counts.add(grpc.takeCount());
    }
    try (RedisPeer redis = new RedisPeer()) {
      redis.loseAnswer("INCR", ":1");
      attempt(() -> redis.connection.sync().incr("n"));
      counts.add(redis.count("n"));
    }
    try (ScriptedServer server = new ScriptedServer()) {
      server.next(OpenAiIT.status(500), OpenAiIT.status(400));
      attempt(OpenAiIT.creating(OpenAiIT.client(server).build()).get(0));
      counts.add(server.count());
    }
    System.out.print(counts);
    System.exit(0);
  }

  private static void attempt(Callable<?> body) {
    ignoringErrors(() -> write(body));
  }
}
