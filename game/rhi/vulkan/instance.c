/* From the loader to a queue: the instance, its validation, the window's surface, and the choice of
 * a device. The loader and drivers stay loaded for good, since drivers leak when they are
 * unloaded, and stack traces would lose their names. */
#include "rhi/vulkan/vulkan.h"

#include <SDL_vulkan.h>
#include <dlfcn.h>
#include <link.h>
#include <string.h>

#define LOADER "libvulkan.so.1"
#define MAX_EXTENSIONS 16
#define MAX_DEVICES 16
#define MAX_FAMILIES 16

static bool fail(GError **error, const char *reason)
{
    return tp_fail(error, TP_ERROR_UNAVAILABLE,
                   "Vulkan 1.2 is not available (%s); update the graphics driver, or install "
                   "Mesa's (libvulkan1 and mesa-vulkan-drivers on Debian)",
                   reason);
}

static VkBool32 VKAPI_CALL report_finding(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                          VkDebugUtilsMessageTypeFlagsEXT type,
                                          const VkDebugUtilsMessengerCallbackDataEXT *finding,
                                          void *unused)
{
    g_critical("Vulkan: %s", finding->pMessage);
    return VK_FALSE;
}

/* General messages are left out: those are the loader's, about the drivers that it passed over. */
static const VkDebugUtilsMessengerCreateInfoEXT messenger_desc = {
    .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
    .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
    .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                   VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
    .pfnUserCallback = report_finding,
};

static int list_driver(struct dl_phdr_info *library, size_t size, void *paths)
{
    if (strstr(library->dlpi_name, "/libvulkan_") || strstr(library->dlpi_name, "/libVkLayer_"))
        g_ptr_array_add(paths, g_strdup(library->dlpi_name));
    return 0;
}

/* Vulkan does not say which libraries it has loaded, so Mesa's and the layers go by their names. */
static void keep_drivers_loaded(void)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    dl_iterate_phdr(list_driver, paths);
    for (guint i = 0; i < paths->len; i++)
        dlopen(paths->pdata[i], RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

static bool create_instance(TpVkDevice *vk, PFN_vkGetInstanceProcAddr find, GError **error)
{
    const TpSurface *surface = &vk->owner->surface;
    const char *extensions[MAX_EXTENSIONS + 2];
    unsigned count = surface->window ? MAX_EXTENSIONS : 0;
    if (surface->window && !SDL_Vulkan_GetInstanceExtensions(surface->window, &count, extensions))
        return fail(error, SDL_GetError());
    if (surface->debug) {
        extensions[count++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
        extensions[count++] = VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME;
        /* Older layers look for hazards between submissions only if asked in this way. */
        g_setenv("VK_LAYER_ENABLES",
                 "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT", false);
    }
    VkValidationFeaturesEXT checks = {
        .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
        .pNext = &messenger_desc,
        .enabledValidationFeatureCount = 1,
        .pEnabledValidationFeatures =
            (VkValidationFeatureEnableEXT[]){
                VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT},
    };
    VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .pEngineName = "Tephra",
        .apiVersion = VK_API_VERSION_1_2,
    };
    VkInstanceCreateInfo desc = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = surface->debug ? &checks : NULL,
        .pApplicationInfo = &application,
        .enabledLayerCount = surface->debug,
        .ppEnabledLayerNames = (const char *[]){"VK_LAYER_KHRONOS_validation"},
        .enabledExtensionCount = count,
        .ppEnabledExtensionNames = extensions,
    };
    PFN_vkCreateInstance create = (PFN_vkCreateInstance)find(NULL, "vkCreateInstance");
    VkInstance instance;
    VkResult result = create(&desc, NULL, &instance);
    if (result != VK_SUCCESS)
        return fail(error, tp_vk_result_name(result));
    vk->instance = instance;
    keep_drivers_loaded();

#define LOAD(name) vk->name = (PFN_vk##name)find(instance, "vk" #name);
    TP_VK_INSTANCE_FUNCTIONS(LOAD)
#undef LOAD
    if (surface->debug)
        result = vk->CreateDebugUtilsMessengerEXT(instance, &messenger_desc, NULL, &vk->messenger);
    if (result != VK_SUCCESS)
        return fail(error, tp_vk_result_name(result));
    return !surface->window || SDL_Vulkan_CreateSurface(surface->window, instance, &vk->surface) ||
           fail(error, SDL_GetError());
}

static bool has_swapchains(TpVkDevice *vk, VkPhysicalDevice physical)
{
    uint32_t count = 0;
    vk->EnumerateDeviceExtensionProperties(physical, NULL, &count, NULL);
    g_autofree VkExtensionProperties *extensions = g_new0(VkExtensionProperties, count);
    vk->EnumerateDeviceExtensionProperties(physical, NULL, &count, extensions);
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(extensions[i].extensionName, VK_KHR_SWAPCHAIN_EXTENSION_NAME) == 0)
            return true;
    }
    return false;
}

/* Takes the device, if it has a family of queues that draws, computes and presents. */
static bool take_device(TpVkDevice *vk, VkPhysicalDevice physical)
{
    if (vk->surface && !has_swapchains(vk, physical))
        return false;
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES;
    vk->GetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (uint32_t i = 0; i < count; i++) {
        VkBool32 presents = !vk->surface;
        if (vk->surface)
            vk->GetPhysicalDeviceSurfaceSupportKHR(physical, i, vk->surface, &presents);
        if (presents && (families[i].queueFlags & needed) == needed) {
            vk->physical = physical;
            vk->family = i;
            vk->family_properties = families[i];
            return true;
        }
    }
    return false;
}

static int rank(VkPhysicalDeviceType type)
{
    return type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU     ? 4
           : type == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU ? 3
           : type == VK_PHYSICAL_DEVICE_TYPE_CPU            ? 1
                                                            : 2;
}

static bool choose_device(TpVkDevice *vk, GError **error)
{
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (vk->EnumeratePhysicalDevices(vk->instance, &count, devices) < 0 || count == 0)
        return fail(error, "no driver finds a device");
    int best = 0;
    bool any_new_enough = false;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vk->GetPhysicalDeviceProperties(devices[i], &properties);
        if (properties.apiVersion < VK_API_VERSION_1_2)
            continue;
        any_new_enough = true;
        if (rank(properties.deviceType) > best && take_device(vk, devices[i])) {
            best = rank(properties.deviceType);
            vk->properties = properties;
        }
    }
    return best > 0 || fail(error, any_new_enough ? "no device can draw to this display"
                                                  : "no device offers that version");
}

static bool create_device(TpVkDevice *vk, GError **error)
{
    /* What an OpenGL 4.3 shader may take for granted. */
    VkPhysicalDeviceFeatures offered;
    vk->GetPhysicalDeviceFeatures(vk->physical, &offered);
    VkPhysicalDeviceFeatures features = {
        .vertexPipelineStoresAndAtomics = offered.vertexPipelineStoresAndAtomics,
        .fragmentStoresAndAtomics = offered.fragmentStoresAndAtomics,
        .shaderClipDistance = offered.shaderClipDistance,
        .shaderImageGatherExtended = offered.shaderImageGatherExtended,
        .shaderStorageImageExtendedFormats = offered.shaderStorageImageExtendedFormats,
        .shaderStorageImageWriteWithoutFormat = offered.shaderStorageImageWriteWithoutFormat,
    };
    VkPhysicalDeviceVulkan12Features newer_features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .timelineSemaphore = VK_TRUE,
    };
    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = vk->family,
        .queueCount = 1,
        .pQueuePriorities = &(float){1},
    };
    VkDeviceCreateInfo desc = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &newer_features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = vk->surface ? 1 : 0,
        .ppEnabledExtensionNames = (const char *[]){VK_KHR_SWAPCHAIN_EXTENSION_NAME},
        .pEnabledFeatures = &features,
    };
    VkDevice device;
    VkResult result = vk->CreateDevice(vk->physical, &desc, NULL, &device);
    if (result != VK_SUCCESS)
        return fail(error, tp_vk_result_name(result));
    vk->device = device;

#define LOAD(name) vk->name = (PFN_vk##name)vk->GetDeviceProcAddr(device, "vk" #name);
    TP_VK_DEVICE_FUNCTIONS(LOAD)
#undef LOAD
    vk->GetDeviceQueue(device, vk->family, 0, &vk->queue);
    vk->GetPhysicalDeviceMemoryProperties(vk->physical, &vk->memory);
    return true;
}

bool tp_vk_connect(TpVkDevice *vk, GError **error)
{
    void *loader = dlopen(LOADER, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    PFN_vkGetInstanceProcAddr find = loader ? dlsym(loader, "vkGetInstanceProcAddr") : NULL;
    if (!find)
        return fail(error, "cannot load " LOADER);
    return create_instance(vk, find, error) && choose_device(vk, error) && create_device(vk, error);
}

void tp_vk_disconnect(TpVkDevice *vk)
{
    if (vk->device)
        vk->DestroyDevice(vk->device, NULL);
    if (vk->surface)
        vk->DestroySurfaceKHR(vk->instance, vk->surface, NULL);
    if (vk->messenger)
        vk->DestroyDebugUtilsMessengerEXT(vk->instance, vk->messenger, NULL);
    if (vk->instance)
        vk->DestroyInstance(vk->instance, NULL);
}

void tp_vk_name(TpVkDevice *vk, VkObjectType type, uint64_t handle, const char *label)
{
    VkDebugUtilsObjectNameInfoEXT name = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
        .objectType = type,
        .objectHandle = handle,
        .pObjectName = label,
    };
    if (vk->messenger)
        vk->SetDebugUtilsObjectNameEXT(vk->device, &name);
}
