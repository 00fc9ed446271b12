package dev.holdfire.it.manual;

import dev.holdfire.WriteReport;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.mail.MailSender;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The application that the manual's snippets speak of. Each is compiled in a subclass. */
abstract class Surroundings {
  String id, title, text, to, tenant, tenantId, taskId;
  Services helpDesk, tools, bank, mail, shipping, orders, client, tickets, receiver, carts;
  MailSender mailSender;
  Mono<String> pipeline;
  List<ConsumerRecord<String, Order>> records;

  record Order(long id) {}

  record Money(long cents) {}

  record Receipt(String id) {}

  interface Services {
    String post(String... fields);

    String get(String id);

    Optional<String> search(String title);

    String createTicket(String title);

    void sendEmail(String to, String text);

    void closeTicket(String id);

    Receipt charge(String orderId, Money amount);

    String refund(String orderId);

    String status(String orderId);

    String send(Order order);

    void book(Order order, String receipt);

    Order save(Order order);

    Mono<Order> fetchOrder(String id);

    Mono<String> create(Order order);

    Flux<String> receive();

    void deleteOlderThan(Duration age);
  }

  abstract boolean operatorSaysItIsMissing(WriteReport write);

  abstract Mono<String> notifyOwner(String ticket);

  abstract Mono<String> queueForLater(Throwable error);

  abstract Mono<String> handle(String message);
}
