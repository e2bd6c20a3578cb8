#include "soak/local_nats.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// Below the ports that the system hands to outgoing connections, one of which could otherwise take
// a killed server's port before it is back.
enum { FIRST_PORT = 12000, PORT_RANGE = 20000 };

int free_port(int socket_type)
{
    static unsigned next;
    if (!next) next = (unsigned)getpid() * 97U + (unsigned)(seconds_now() * 1000);
    for (int tries = 0; tries < 1000; tries++) {
        int port = FIRST_PORT + (int)(next++ % PORT_RANGE), probe = socket(AF_INET, socket_type, 0);
        const struct sockaddr_in address = {.sin_family = AF_INET,
                                            .sin_port = htons((uint16_t)port),
                                            .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
        if (probe < 0) break;
        bool bound = bind(probe, (const struct sockaddr *)&address, sizeof address) == 0;
        close(probe);
        if (bound) return port;
    }
    return 0;
}

pid_t fork_child(void)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) prctl(PR_SET_PDEATHSIG, SIGKILL);
    return child;
}

void kill_child(pid_t *child)
{
    if (*child <= 0) return;
    kill(*child, SIGKILL);
    waitpid(*child, NULL, 0);
    *child = 0;
}

static file_path file_of(const local_nats *nats, int number, const char *ending)
{
    char name[32];
    snprintf(name, sizeof name, "n%d%s", number, ending);
    return path_in(nats->folder.text, name);
}

static bool write_configuration(const local_nats *nats, int number, kith_error *error)
{
    char *text = NULL;
    size_t size;
    FILE *out = need(open_memstream(&text, &size));
    fprintf(out, "server_name: n%d\nlisten: 127.0.0.1:%d\nlog_file: n%d.log\n", number,
            nats->ports[number], number);
    fprintf(out, "jetstream {store_dir: n%d}\n", number);
    if (nats->count > 1) {
        fprintf(out, "cluster {name: goblins, listen: 127.0.0.1:%d, routes: [\n",
                nats->route_ports[number]);
        for (int i = 0; i < nats->count; i++)
            fprintf(out, "  \"nats://127.0.0.1:%d\"\n", nats->route_ports[i]);
        fputs("]}\n", out);
    }
    fclose(out);
    bool written = write_text_file(file_of(nats, number, ".conf").text, need(text), error);
    free(text);
    return written;
}

bool start_nats_server(local_nats *nats, int number, kith_error *error)
{
    // A successful exec closes the pipe, and a failed one writes its reason there.
    int channel[2], failure = 0;
    char configuration[32];
    snprintf(configuration, sizeof configuration, "n%d.conf", number);
    if (pipe(channel) != 0)
        return fail_at(error, NULL, "cannot start nats-server: %s", strerror(errno));
    fcntl(channel[1], F_SETFD, FD_CLOEXEC);
    pid_t child = fork_child();
    if (child == 0) {
        char *const arguments[] = {"nats-server", "-c", configuration, NULL};
        if (chdir(nats->folder.text) == 0) {
            execvp(arguments[0], arguments);
            execv("/usr/sbin/nats-server", arguments); // Debian's, which is not on a user's PATH
        }
        _exit(write(channel[1], &(int){errno}, sizeof(int)) < 0);
    }
    if (child < 0) failure = errno;
    close(channel[1]);
    if (child > 0 && read(channel[0], &failure, sizeof failure) > 0) kill_child(&child);
    close(channel[0]);
    nats->processes[number] = child > 0 ? child : 0;
    return !failure || fail_at(error, NULL, "cannot start nats-server: %s", strerror(failure));
}

bool start_nats(local_nats *nats, const char *folder, int count, kith_error *error)
{
    *nats = (local_nats){.folder = path_in(folder, "nats"), .count = count};
    for (int i = 0; i < count; i++) {
        nats->ports[i] = free_port(SOCK_STREAM);
        nats->route_ports[i] = free_port(SOCK_STREAM);
        if (!nats->ports[i] || !nats->route_ports[i])
            return fail_at(error, NULL, "cannot find free ports for NATS");
        size_t length = strlen(nats->url);
        snprintf(nats->url + length, sizeof nats->url - length, "%snats://127.0.0.1:%d",
                 i ? "," : "", nats->ports[i]);
    }
    bool started = make_folders(nats->folder.text, error);
    for (int i = 0; started && i < count; i++)
        started = write_configuration(nats, i, error) && start_nats_server(nats, i, error);
    return started;
}

void kill_nats_server(local_nats *nats, int number)
{
    kill_child(&nats->processes[number]);
}

void stop_nats(local_nats *nats)
{
    for (int i = 0; i < nats->count; i++) kill_nats_server(nats, i);
}
