package dev.holdfire.agent.integration.host;

import dev.holdfire.agent.config.ScopeFrom;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.integration.host.amqp.SpringAmqpIntegration;
import dev.holdfire.agent.integration.host.batch.SpringBatchIntegration;
import dev.holdfire.agent.integration.host.grpc.GrpcServerIntegration;
import dev.holdfire.agent.integration.host.jms.SpringJmsIntegration;
import dev.holdfire.agent.integration.host.jobrunr.JobRunrIntegration;
import dev.holdfire.agent.integration.host.kafka.SpringKafkaIntegration;
import dev.holdfire.agent.integration.host.security.PrincipalIntegration;
import dev.holdfire.agent.integration.host.security.ReactivePrincipalIntegration;
import dev.holdfire.agent.integration.host.served.JdkServerIntegration;
import dev.holdfire.agent.integration.host.served.JettyIntegration;
import dev.holdfire.agent.integration.host.served.SpringWebIntegration;
import dev.holdfire.agent.integration.host.served.TomcatIntegration;
import dev.holdfire.agent.integration.host.served.WebFluxIntegration;
import dev.holdfire.agent.integration.host.server.ServersIntegration;
import dev.holdfire.agent.integration.host.sqs.SqsListenerIntegration;
import dev.holdfire.agent.integration.host.task.SpringTasksIntegration;
import dev.holdfire.agent.integration.host.temporal.TemporalIntegration;
import dev.holdfire.agent.integration.host.tenant.MdcIntegration;
import dev.holdfire.agent.integration.host.transaction.AmqpChannelIntegration;
import dev.holdfire.agent.integration.host.transaction.BrokerClientsIntegration;
import dev.holdfire.agent.integration.host.transaction.JmsSessionIntegration;
import dev.holdfire.agent.integration.host.transaction.KafkaMessageIntegration;
import dev.holdfire.agent.integration.host.transaction.PostgresCommitIntegration;
import dev.holdfire.agent.integration.host.transaction.SpringTransactionIntegration;
import dev.holdfire.agent.integration.host.transaction.UnfollowedIntegration;
import dev.holdfire.agent.integration.jdbc.HibernateIntegration;
import dev.holdfire.agent.integration.jdbc.JdbcIntegration;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.ArrayList;
import java.util.List;

/** What surrounds a tool in a service: servers, tasks, transactions, messages and tenants. */
public final class HostIntegrations {
  private HostIntegrations() {}

  public static List<Integration> all(Settings settings) {
    List<Integration> all =
        new ArrayList<>(
            List.of(
                new ServersIntegration(),
                new GrpcServerIntegration(),
                new TomcatIntegration(),
                new JettyIntegration(),
                new JdkServerIntegration(),
                new WebFluxIntegration(),
                new SpringWebIntegration(),
                new SpringTasksIntegration(),
                new SpringTransactionIntegration(),
                new PostgresCommitIntegration(),
                new KafkaMessageIntegration(),
                new JmsSessionIntegration(),
                new AmqpChannelIntegration(),
                new BrokerClientsIntegration(),
                new JdbcIntegration(),
                new HibernateIntegration(),
                new UnfollowedIntegration()));
    if (settings.messageRequests()) {
      all.add(new SpringKafkaIntegration());
      all.add(new SpringJmsIntegration());
      all.add(new SpringAmqpIntegration());
      all.add(new SqsListenerIntegration());
      all.add(new TemporalIntegration());
      all.add(new JobRunrIntegration());
      all.add(new SpringBatchIntegration());
    }
    List<ScopeFrom> sources = settings.scopeSources();
    if (sources.stream().anyMatch(from -> from.source() != ScopeFrom.Source.NONE)) {
      all.add(new PrincipalIntegration());
      all.add(new ReactivePrincipalIntegration());
    }
    if (sources.stream().anyMatch(from -> from.source() == ScopeFrom.Source.MDC)) {
      all.add(new MdcIntegration());
    }
    return all;
  }
}
