package dev.holdfire.it.service;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.RepeatBlockedException;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.http.HttpClient;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.slf4j.MDC;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.ResponseEntity;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.retry.annotation.Backoff;
import org.springframework.retry.annotation.EnableRetry;
import org.springframework.retry.annotation.Retryable;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** An ordinary Boot service, which knows nothing of Holdfire but its annotations. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@EnableRetry
@Import({Shop.Tools.class, Shop.Api.class, Shop.Shipments.class})
class Shop {
  /** Prints its port, and runs until its input ends. */
  public static void main(String[] arguments) throws IOException {
    var context = SpringApplication.run(Shop.class, arguments);
    System.out.println(context.getEnvironment().getProperty("local.server.port"));
    System.in.readAllBytes();
    System.exit(0);
  }

  @Bean
  RestClient partners(
      @Value("${shop.partners}") String url, @Value("${shop.replica}") String name) {
    HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    return RestClient.builder()
        .requestFactory(new JdkClientHttpRequestFactory(http))
        .baseUrl(url)
        .defaultHeader("Replica", name)
        .build();
  }

  @Bean
  Filter tenants() {
    return (request, response, chain) -> {
      String tenant = ((HttpServletRequest) request).getHeader("Tenant");
      try (var unused = MDC.putCloseable("tenant", tenant)) {
        chain.doFilter(request, response);
      }
    };
  }

  static class Tools {
    private final RestClient partners;
    private final JdbcTemplate sql;

    Tools(RestClient partners, JdbcTemplate sql) {
      this.partners = partners;
      this.sql = sql;
    }

    @Mutating
    @Retryable(backoff = @Backoff(delay = 1))
    public String charge(String order) {
      return partners.post().uri("/charge/" + order).retrieve().body(String.class);
    }

    @Mutating
    public String email(String order) {
      return partners.post().uri("/email/" + order).retrieve().body(String.class);
    }

    /** The seat's constraint is checked by the commit. */
    @Mutating(transactional = true)
    @Transactional
    public int book(@IdempotencyKey String order, @Incidental String seat) {
      sql.update("insert into seats values (?)", seat);
      return sql.queryForObject(
          "insert into orders (name) values (?) returning id", Integer.class, order);
    }
  }

  @RestController
  static class Api {
    private final ExecutorService pool = Executors.newFixedThreadPool(2);
    private final Tools tools;

    Api(Tools tools) {
      this.tools = tools;
    }

    @PostMapping("/charge/{order}")
    String charge(@PathVariable("order") String order) {
      return CompletableFuture.supplyAsync(() -> tools.charge(order), pool).join();
    }

    @PostMapping("/book/{order}/{seat}")
    String book(@PathVariable("order") String order, @PathVariable("seat") String seat) {
      return "booked " + tools.book(order, seat);
    }

    @ExceptionHandler
    ResponseEntity<String> failed(RuntimeException error) {
      for (Throwable link = error; link != null; link = link.getCause()) {
        if (link instanceof RepeatBlockedException) {
          return ResponseEntity.status(409).body("refused: " + link.getMessage());
        }
      }
      return ResponseEntity.status(500)
          .body("failed: " + NestedExceptionUtils.getMostSpecificCause(error));
    }
  }

  record Shipments(Tools tools, RestClient partners) {
    @KafkaListener(topics = "shipments", groupId = "shop")
    public void on(ConsumerRecord<String, String> record) {
      try (var unused = MDC.putCloseable("tenant", record.key())) {
        String receipt = tools.email(record.value());
        partners
            .get()
            .uri("/track/" + record.value() + "/" + receipt)
            .retrieve()
            .toBodilessEntity();
      }
    }
  }
}
