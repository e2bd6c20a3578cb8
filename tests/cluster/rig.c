#include "rig.h"

#include <signal.h>
#include <unistd.h>

void open_nats(local_nats *nats, int count)
{
    kith_error error;
    if (!start_nats(nats, temporary_path("world").text, count, &error))
        fail_msg("%s", error.message);
}

void signal_nats(const local_nats *nats, int signal_number)
{
    for (int i = 0; i < nats->count; i++)
        if (nats->processes[i]) kill(nats->processes[i], signal_number);
}

void wait_a_little(double since)
{
    assert_true(seconds_now() < since + PATIENCE);
    sleep_until(seconds_now() + 0.005);
}

jsCtx *open_jetstream(const local_nats *nats, natsConnection **connection)
{
    jsCtx *jetstream = NULL;
    for (double since = seconds_now(); natsConnection_ConnectTo(connection, nats->url) != NATS_OK;)
        wait_a_little(since);
    assert_int_equal(natsConnection_JetStream(&jetstream, *connection, NULL), NATS_OK);
    return jetstream;
}

int find_leader(const local_nats *nats, const char *world)
{
    natsConnection *connection;
    jsCtx *jetstream = open_jetstream(nats, &connection);
    char stream[64];
    snprintf(stream, sizeof stream, "KV_%s", world);
    int leader = -1;
    for (double since = seconds_now(); leader < 0; wait_a_little(since)) {
        jsStreamInfo *info = NULL;
        if (js_GetStreamInfo(&info, jetstream, stream, NULL, NULL) != NATS_OK) continue;
        assert_int_equal(info->Config->Replicas, 3);
        if (info->Cluster && info->Cluster->Leader) leader = info->Cluster->Leader[1] - '0';
        jsStreamInfo_Destroy(info);
    }
    jsCtx_Destroy(jetstream);
    natsConnection_Destroy(connection);
    return leader;
}

void start_zone(zone_process *zone, const local_nats *nats, const char *world, const char *name)
{
    int down[2], up[2];
    assert_true(pipe(down) == 0);
    assert_true(pipe(up) == 0);
    zone->process = fork_child();
    if (zone->process == 0) {
        dup2(down[0], STDIN_FILENO);
        dup2(up[1], STDOUT_FILENO);
        execl("/proc/self/exe", "zone", "zone", nats->url, world, name, (char *)NULL);
        _exit(1);
    }
    close(down[0]);
    close(up[1]);
    zone->commands = fdopen(down[1], "w");
    zone->answers = fdopen(up[0], "r");
}

void kill_zone(zone_process *zone)
{
    kill_child(&zone->process);
    fclose(zone->commands);
    fclose(zone->answers);
}

static const char *exchange(zone_process *zone, const char *line)
{
    fprintf(zone->commands, "%s\n", line);
    fflush(zone->commands);
    assert_non_null(fgets(zone->answer, sizeof zone->answer, zone->answers));
    zone->answer[strcspn(zone->answer, "\n")] = 0;
    return zone->answer;
}

const char *command(zone_process *zone, const char *format, ...)
{
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    return exchange(zone, line);
}

const char *insist(zone_process *zone, const char *expected, const char *format, ...)
{
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    double since = seconds_now();
    while (strncmp(exchange(zone, line), expected, strlen(expected)) != 0) {
        if (seconds_now() > since + PATIENCE - 1)
            fail_msg("\"%s\" gives \"%s\", and not \"%s\"", line, zone->answer, expected);
        wait_a_little(since);
    }
    return zone->answer + strlen(expected);
}
